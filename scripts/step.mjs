import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Runs a command under a heading, and throws if it fails. A quiet one prints only then. */
export async function step(title, command, args, { quiet = false } = {}) {
  console.error(`\n== ${title}`);
  const started = Date.now();
  const child = spawn(command, args, { stdio: quiet ? ['ignore', 'pipe', 'pipe'] : 'inherit' });
  const output = [];
  for (const stream of [child.stdout, child.stderr])
    stream?.on('data', (data) => output.push(data));

  let interruption;
  const passOn = (signal) => child.kill((interruption = signal));
  process.on('SIGINT', passOn).on('SIGTERM', passOn);
  const [code, signal] = await once(child, 'close');
  process.off('SIGINT', passOn).off('SIGTERM', passOn);

  if (interruption) throw new Error(`${title}: stopped by ${interruption}.`);
  if (code !== 0) {
    process.stderr.write(Buffer.concat(output));
    throw new Error(`${title}: failed with ${signal ?? `exit code ${code}`}.`);
  }
  console.error(`   done in ${Math.round((Date.now() - started) / 1000)} s`);
}
