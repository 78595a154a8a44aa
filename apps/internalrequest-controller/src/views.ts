import {
  InternalRequest,
  InternalServicesConfig,
  isCompleted,
  phaseOf,
} from '@keelson/api-konflux';
import { PipelineRun, type TaskRun } from '@keelson/api-tekton';
import { type Cache, defineView, type Stored, type View } from '@keelson/kube';
import { requestKeysOf } from './decisions/run-ownership.ts';
import { RUN_TYPE_LABELS } from './names.ts';

/** What each cluster's client and loader accept, so that asking the wrong one does not compile. */
export type RemoteKinds = InternalRequest;
export type LocalKinds = PipelineRun | TaskRun | InternalServicesConfig;

export interface Views {
  readonly requests: View<InternalRequest, Stored<InternalRequest>, 'phase'>;
  readonly runs: View<PipelineRun, Stored<PipelineRun>, 'request'>;
  readonly configs: View<InternalServicesConfig>;
}

export interface Caches {
  readonly requests: Cache<Stored<InternalRequest>, 'phase'>;
  readonly runs: Cache<Stored<PipelineRun>, 'request'>;
  readonly configs: Cache<Stored<InternalServicesConfig>>;
}

export function viewsIn(serviceNamespace: string): Views {
  const namespaces = [serviceNamespace];
  return {
    requests: defineView({
      kind: InternalRequest,
      pageSize: 100,
      transform: leanRequest,
      indexes: { phase: (request) => [phaseOf(request)] },
    }),
    runs: defineView({
      kind: PipelineRun,
      namespaces,
      selector: { matchLabels: RUN_TYPE_LABELS },
      pageSize: 100,
      transform: leanRun,
      indexes: { request: requestKeysOf },
    }),
    configs: defineView({ kind: InternalServicesConfig, namespaces }),
  };
}

/** Completed requests pile up, and nothing reads their parameters or results again. */
function leanRequest(request: Stored<InternalRequest>): Stored<InternalRequest> {
  if (!isCompleted(request)) return request;
  const { apiVersion, kind } = request;
  const { annotations, labels, ...metadata } = request.metadata;
  const { results, ...status } = request.status ?? {};
  return { apiVersion, kind, metadata, status };
}

/** Tekton copies the whole pipeline into a run's status. */
function leanRun({ spec, status, ...run }: Stored<PipelineRun>): Stored<PipelineRun> {
  return {
    ...run,
    spec: { status: spec?.status },
    status: { conditions: status?.conditions, results: status?.results },
  };
}
