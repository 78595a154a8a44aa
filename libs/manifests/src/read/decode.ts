import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { ManifestError } from '../error.ts';
import { bundleTooLarge } from './limits.ts';

export interface ManifestFile {
  /** What errors call it. A name that ends in `.gz` is gzipped. */
  readonly name: string;
  readonly content: Uint8Array | string;
  /** Where the content begins, if it is only part of a file. */
  readonly start?: { readonly document: number; readonly line: number };
}

/** A file's bytes, unpacked. It stops as soon as they pass `maxBytes`. */
export async function unpack(
  { name, content }: ManifestFile,
  maxBytes: number,
): Promise<Uint8Array> {
  let bytes = typeof content === 'string' ? Buffer.from(content) : content;
  if (name.endsWith('.gz')) {
    try {
      bytes = await promisify(gunzip)(bytes, { maxOutputLength: maxBytes + 1 });
    } catch (error) {
      if (error instanceof RangeError) throw bundleTooLarge(name);
      throw new ManifestError(
        'InvalidManifest',
        `${name}: not gzip data, or cut short: compress it again, or drop .gz from its name`,
      );
    }
  }
  if (bytes.length > maxBytes) throw bundleTooLarge(name);
  return bytes;
}

/** UTF-8, or the UTF-16 that a byte order mark announces, with Unix line ends. */
export function decodeText(name: string, bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    // Files that were joined with `cat` have byte order marks at the start of a line.
    return text.replaceAll('\r\n', '\n').replaceAll('\n\ufeff', '\n');
  } catch {
    const lenient = new TextDecoder(encoding).decode(bytes);
    const line = 1 + countLines(lenient, 0, lenient.indexOf('\ufffd'));
    throw new ManifestError(
      'InvalidManifest',
      `${name}, line ${line}: not ${encoding.toUpperCase()} text: save the file as UTF-8`,
    );
  }
}

export function countLines(text: string, start = 0, end = text.length): number {
  let count = 0;
  for (let index = start; index < end; index++) if (text.charCodeAt(index) === 0x0a) count++;
  return count;
}

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}
