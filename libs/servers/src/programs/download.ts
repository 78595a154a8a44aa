import { createHash } from 'node:crypto';
import { chmod, open, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf } from '../eventually.ts';
import { run } from '../process/run.ts';
import type { Release } from './catalogue.ts';

const longestSilenceMs = 60_000;
const progressEveryMs = 3000;

type Report = (line: string) => void;

/** Saves a URL to a file, and returns its SHA-256 digest. */
async function save(url: string, path: string, report: Report): Promise<string> {
  const silence = new AbortController();
  const watchdog = setTimeout(() => {
    silence.abort(new Error(`nothing arrived for ${longestSilenceMs / 1000} s`));
  }, longestSilenceMs);
  let bytes = 0;
  const progress = setInterval(() => {
    report(`  ${basename(url)}: ${Math.round(bytes / 1e6)} MB so far`);
  }, progressEveryMs);

  const file = await open(path, 'w');
  try {
    const response = await fetch(url, { signal: silence.signal });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    const hash = createHash('sha256');
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      watchdog.refresh();
      bytes += chunk.length;
      hash.update(chunk);
      await file.appendFile(chunk);
    }
    return hash.digest('hex');
  } catch (error) {
    // fetch says only "fetch failed", and keeps the reason in its cause.
    const reason = messageOf(error instanceof Error ? (error.cause ?? error) : error);
    throw new Error(`cannot download ${url}: ${reason}`, { cause: error });
  } finally {
    clearTimeout(watchdog);
    clearInterval(progress);
    await file.close();
  }
}

function publishedDigest(checksums: string, fileName: string): string | undefined {
  for (const [, digest, name] of checksums.matchAll(/^([\da-f]{64})(?:[ \t]+\*?(\S+))?\s*$/gim)) {
    if (name === undefined || basename(name) === fileName) return digest?.toLowerCase();
  }
  return undefined;
}

/** Downloads a release into `folder`, and returns the program's path once the checksum matches. */
export async function downloadRelease(
  { url, checksumUrl, member }: Release,
  folder: string,
  report: Report,
): Promise<string> {
  const fileName = basename(url);
  const path = join(folder, fileName);

  await save(checksumUrl, `${path}.checksums`, report);
  const expected = publishedDigest(await readFile(`${path}.checksums`, 'utf8'), fileName);
  if (!expected) throw new Error(`${checksumUrl} holds no checksum for ${fileName}`);

  const actual = await save(url, path, report);
  if (actual !== expected) {
    throw new Error(`${url} has SHA-256 ${actual}, but its maker published ${expected}`);
  }

  if (!member) {
    await chmod(path, 0o755);
    return path;
  }
  await run('tar', ['-xf', path, '-C', folder, member]);
  await rm(path);
  return join(folder, member);
}
