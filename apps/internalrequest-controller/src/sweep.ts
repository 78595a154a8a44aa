import { InternalRequest } from '@keelson/api-konflux';
import type { PipelineRun } from '@keelson/api-tekton';
import { keyOf, refOf, type Stored } from '@keelson/kube';
import { changesTo, type ControllerDefinition, load } from '@keelson/operator';
import { operation, pipeline, stateKey, stopProcessing, type Task } from '@keelson/tasks';
import { bearsMark, requestKeysOf, stampOf } from './decisions/run-ownership.ts';
import { CONFIG_NAME } from './names.ts';
import { retireRun } from './retire-run.ts';
import type { Service } from './service.ts';
import { runEnded } from './triggers.ts';

const runKey = stateKey<Stored<PipelineRun>>('run');

/** Cleans up after requests that went without our finalizer having its say. */
export function sweepController(service: Service): ControllerDefinition {
  const { requests, runs, configs } = service.caches;
  const suspectsAmong = (candidates: readonly PipelineRun[]): string[] =>
    candidates.filter((run) => seemsOrphaned(service, run)).map((run) => keyOf(run));
  return {
    name: 'pipelinerun-sweep',
    triggers: [
      changesTo(runs, { map: (run) => suspectsAmong([run]), when: runEnded }),
      changesTo(requests, {
        map: (request) => suspectsAmong(runs.lookup('request', keyOf(request))),
        when: () => false,
      }),
      changesTo(configs, { map: () => suspectsAmong(runs.list()) }),
    ],
    task: pipeline('pipelinerun-sweep', [
      load(service.local, service.views.runs, runKey),
      ensureOrphanIsRetired(service),
    ]),
  };
}

/** Only runs with our own mark: another controller's requests are on a cluster we cannot see. */
function seemsOrphaned({ mark, caches, watches }: Service, run: PipelineRun): boolean {
  if (!bearsMark(run, mark)) return false;
  return requestKeysOf(run).some(
    (key) =>
      watches(refOf(key).namespace ?? '') &&
      caches.requests.get(key)?.metadata.uid !== stampOf(run),
  );
}

/** Retires a run once the remote API server itself says that its request is gone. */
function ensureOrphanIsRetired(service: Service): Task {
  const { remote, local, views, namespace } = service;
  return operation('ensureOrphanIsRetired', async (context) => {
    const run = context.state.get(runKey);
    const [key] = requestKeysOf(run);
    if (!key || !seemsOrphaned(service, run)) return stopProcessing();

    const request = await remote.loader.live.get(InternalRequest, refOf(key), context);
    if (request?.metadata.uid === stampOf(run)) return stopProcessing();

    const config = await local.loader.get(views.configs, { namespace, name: CONFIG_NAME }, context);
    // A config that is missing may have said `debug`.
    return retireRun(local, run, { keep: !config || config.spec?.debug === true }, context);
  });
}
