import { ManifestError } from './error.ts';
import { MAX_DEPTH, MAX_OBJECT_BYTES, objectTooLarge, tooDeep } from './limits.ts';

/** An object's size as JSON, without building it: aliases could make that enormous. Stops at the limits. */
export function measure(object: unknown, origin: string): number {
  const path: (string | number)[] = [];
  let bytes = 0;

  function visit(value: unknown): void {
    if (typeof value === 'string') bytes += Buffer.byteLength(value) + 2;
    else if (typeof value === 'object' && value !== null) visitCollection(value);
    else bytes += String(value).length;
    if (typeof value === 'number') checkNumber(value);
    if (bytes > MAX_OBJECT_BYTES) throw objectTooLarge(origin);
  }

  function visitCollection(collection: object): void {
    if (path.length >= MAX_DEPTH) throw tooDeep(origin);
    const fields: Iterable<[string | number, unknown]> = Array.isArray(collection)
      ? collection.entries()
      : Object.entries(collection);
    bytes += 1;
    for (const [key, field] of fields) {
      bytes += typeof key === 'string' ? Buffer.byteLength(key) + 4 : 1;
      path.push(key);
      visit(field);
      path.pop();
    }
  }

  function checkNumber(value: number): void {
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return;
    const fault = Number.isFinite(value) ? 'beyond 2^53 and would lose digits' : 'not finite';
    throw new ManifestError(
      'InvalidManifest',
      `${origin}: the number at ${path.join('.')} is ${fault}: quote it`,
    );
  }

  visit(object);
  return bytes;
}
