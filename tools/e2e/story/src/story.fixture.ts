import { execFile } from 'node:child_process';
import { CLI } from '@keelson/sandbox';
import { chapters, type Fleet, type FleetOptions, startFleet, upgrade } from '@keelson/demo';
import { afterAll, beforeAll, beforeEach } from 'vitest';

export const gitlab = { namespace: 'gitlab', name: 'gitlab' };
export const bundle = { namespace: 'platform', name: 'gitlab' };
export const silently = () => {};

/** The demo's fleet, played up to the point where the upgrade begins. */
export function useFleetBeforeUpgrade(options: FleetOptions = {}): () => Fleet {
  let fleet: Fleet;
  beforeAll(async () => {
    fleet = await startFleet(options);
    for (const chapter of chapters.slice(0, chapters.indexOf(upgrade)))
      await chapter.play(fleet, silently);
  }, 600_000);
  beforeEach(({ onTestFailed }) => onTestFailed(() => console.error(fleet.sandbox.logs())));
  afterAll(() => fleet?.sandbox.stop());
  return () => fleet;
}

/** Runs the built command with only these variables. */
export function keelson(args: string[], env: Record<string, string> = {}) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, [CLI, ...args], { env }, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code) : 0, stdout, stderr }),
    );
  });
}

/** Every row of `keelson status`, as `cluster kind namespace/name: health`, in order. */
export async function fleetStatus(env: Record<string, string>): Promise<string[]> {
  const { stdout } = await keelson(['status', '--json'], env);
  return JSON.parse(stdout)
    .map(
      ({ cluster, kind, namespace, name, health }) =>
        `${cluster} ${kind} ${namespace}/${name.replace(/^call-.*/, 'call')}: ${health}`,
    )
    .filter((row, index, rows) => rows.indexOf(row) === index)
    .sort();
}

/** What the clusters hold at the end of the story. The one failure is the demo's rejected request. */
export const STATUS_AT_THE_END = [
  ...['edge-1', 'edge-2'].flatMap((edge) => [
    `${edge} GitLab gitlab/gitlab: Ready`,
    `${edge} Service /gitlab-status: Ready`,
    `${edge} Service /tls-controller: Ready`,
    `${edge} TLSPolicy gateways/gitlab: Ready`,
  ]),
  'hub Service /work-distributor: Ready',
  'hub WorkBundle platform/dashboards: Ready',
  'hub WorkBundle platform/gitlab: Ready',
  'private InternalRequest default/sign-image: Failing',
  'private InternalRequest platform/call: Ready',
  'private InternalRequest platform/sign-image: Ready',
  'private Service /internalrequest-controller: Ready',
];

export const patiently = { timeout: 90_000, interval: 500 };
