import {
  InternalRequest,
  InternalServicesConfig,
  isCompleted,
  phaseOf,
} from '@keelson/api-konflux';
import { PipelineRun, type TaskRun } from '@keelson/api-tekton';
import { type Cache, defineView, type Stored, type View } from '@keelson/kube';
import { requestKeysOf } from './decisions/run-ownership.ts';
import { REQUEST_UID_ANNOTATION, RUN_TYPE_LABELS, RUN_UID_ANNOTATION } from './names.ts';

const MAX_CACHED_SPEC_CHARACTERS = 4096;
const CACHED_ANNOTATIONS = [
  RUN_UID_ANNOTATION,
  REQUEST_UID_ANNOTATION,
  'reconcile.keelson.dev/requestedAt',
];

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
      pageSize: 50,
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

/**
 * Only building a run needs the spec and labels. Small ones are kept until then, which saves a read.
 * Annotations can hold a whole copy of the spec, as `kubectl apply`'s does.
 */
function leanRequest(request: Stored<InternalRequest>): Stored<InternalRequest> {
  const { apiVersion, kind, spec } = request;
  const { annotations = {}, labels, ...identity } = request.metadata;
  const { results, ...status } = request.status ?? {};
  if (isCompleted(request)) return { apiVersion, kind, metadata: identity, status };

  const ours = Object.entries(annotations).filter(([name]) => CACHED_ANNOTATIONS.includes(name));
  const metadata = { ...identity, annotations: Object.fromEntries(ours) };
  return JSON.stringify([spec, labels]).length > MAX_CACHED_SPEC_CHARACTERS
    ? { apiVersion, kind, metadata, status }
    : { apiVersion, kind, metadata: { ...metadata, labels }, spec, status };
}

/** Tekton copies the whole pipeline into a run's status. */
function leanRun({ spec, status, ...run }: Stored<PipelineRun>): Stored<PipelineRun> {
  return {
    ...run,
    spec: { status: spec?.status },
    status: {
      conditions: status?.conditions,
      startTime: status?.startTime,
      results: status?.results,
    },
  };
}
