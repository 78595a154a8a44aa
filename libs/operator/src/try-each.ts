import { asError, joinErrors } from '@keelson/tasks';
import pMap from 'p-map';

const WRITES_AT_ONCE = 8;

/** Writes a few at a time. A failure stops no other, and all are thrown as one error at the end. */
export async function tryEach<T, R>(
  items: readonly T[],
  write: (item: T) => Promise<R>,
): Promise<R[]> {
  try {
    return await pMap(items, write, { concurrency: WRITES_AT_ONCE, stopOnError: false });
  } catch (error) {
    throw error instanceof AggregateError ? joinErrors(error.errors.map(asError)) : error;
  }
}
