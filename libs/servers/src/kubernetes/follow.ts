import { messageOf } from '../eventually.ts';
import type { RawApi, WatchEvent } from './raw-api.ts';

interface Versioned {
  metadata: { resourceVersion: string };
}

/**
 * Reports every change to a collection after a version, once and in order. A busy API server ends
 * the watch of a reader that falls behind, so this resumes; `onFailure` hears when it cannot.
 * Returns how to stop.
 */
export async function follow<T extends Versioned>(
  api: RawApi,
  { path, resourceVersion }: { path: string; resourceVersion: string },
  onEvent: (event: WatchEvent<T>) => void,
  onFailure: (error: Error) => void,
): Promise<() => void> {
  let version = resourceVersion;
  let stopWatch: (() => void) | undefined;
  let stopped = false;
  const stop = (): void => {
    stopped = true;
    stopWatch?.();
  };
  const fail = (reason: string): void => {
    if (!stopped) onFailure(new Error(`the watch of ${path} cannot go on: ${reason}`));
    stop();
  };

  const receive = (event: WatchEvent<T>): void => {
    if (event.type === 'ERROR') return fail(JSON.stringify(event.object));
    version = event.object.metadata.resourceVersion;
    if (!stopped) onEvent(event);
  };
  const open = async (): Promise<void> => {
    stopWatch = await api.watch(`${path}?resourceVersion=${version}`, receive, () => {
      open().catch((error: unknown) => fail(messageOf(error)));
    });
    if (stopped) stopWatch();
  };
  await open();
  return stop;
}
