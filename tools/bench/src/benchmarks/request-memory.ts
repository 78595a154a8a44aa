import { installRequestController, requestFor } from '@keelson/replays';
import pMap from 'p-map';
import { type Benchmark, built, counted, numbered, scaled, withSandbox } from '../benchmark.ts';
import { rounded, under } from '../figure.ts';
import { REQUESTS, requestClusters } from '../requests/rig.ts';
import { memoryMiB, untilIdle } from '../usage.ts';

const PARAMETER_KB = 200;

export const requestMemory: Benchmark = (settings) =>
  withSandbox({ clusters: requestClusters }, async ({ clusters }) => {
    const count = scaled(900, settings);
    // No Tekton runs, so the first request keeps the only slot.
    const installation = {
      ...built('internalrequest-controller'),
      values: { maxConcurrentRuns: 1 },
    };
    const { service } = await installRequestController(clusters, installation);
    const snapshot = 'x'.repeat(PARAMETER_KB * 1000);
    const submit = async (name: string): Promise<void> => {
      await clusters.remote.plane.api.post(REQUESTS, requestFor(name, { snapshot }));
    };

    const peakOfOneLife = async (work?: () => Promise<unknown>): Promise<number> => {
      const { process } = await service.start();
      await work?.();
      await clusters.remote.until(
        'every request waits',
        async () => (await service.metric('keelson_internalrequest_waiting_requests')) === count,
        { timeoutMs: 600_000, intervalMs: 500 },
      );
      await untilIdle(process.pid);
      const { peak } = memoryMiB(process.pid);
      await service.stop();
      return peak;
    };

    const names = numbered('large', count + 1);
    const arriving = await peakOfOneLife(() => pMap(names, submit, { concurrency: 4 }));
    const restarting = await peakOfOneLife();
    return [
      {
        work: `${counted(count)} waiting requests of ${PARAMETER_KB} KB, then a restart`,
        measure: 'peak resident memory in MiB',
        target: under(256),
        samples: [Math.max(arriving, restarting)],
        detail: `${rounded(arriving)} as they arrive; ${rounded(restarting)} restarting`,
      },
    ];
  });
