import { existsSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';

/**
 * Becomes another app, as if it had been started with these arguments. It stays one process, so
 * signals, the exit code and the terminal are the app's own.
 */
export async function becomeApp(app: string, args: readonly string[]): Promise<void> {
  const bundle = fileURLToPath(new URL(`../../${app}/dist/main.js`, import.meta.url));
  if (!existsSync(bundle)) throw new Error(`${bundle} is missing: run "npm run build"`);
  process.argv = [process.execPath, bundle, ...args];
  await import(pathToFileURL(bundle).href);
}
