import { PipelineRunBuilder } from './decisions/pipeline-run-builder.ts';
import { claimFor } from './decisions/run-claim.ts';
import { FINALIZER } from './names.ts';

export const CATALOG = 'https://git.example.com/catalog.git';
export const CREATED = '2026-03-01T10:00:00Z';
export const limits = {
  resolvers: ['git'],
  revisions: ['main'],
  serviceAccounts: ['default', 'signer'],
  urlParams: [],
  revisionParams: [],
};

export function pipeline(resolver, params) {
  const list = Object.entries(params).map(([name, value]) => ({ name, value }));
  return { pipelineRef: { resolver, params: list } };
}

/** A request as the API server would hold it. A `phase` also brings the finalizer. */
export function aRequest({ phase = undefined, spec = {}, status = {}, ...metadata } = {}) {
  const condition = {
    type: 'Succeeded',
    status: phase === 'Succeeded' ? 'True' : 'False',
    reason: phase,
    message: '',
    lastTransitionTime: CREATED,
  };
  return {
    apiVersion: 'appstudio.redhat.com/v1alpha1',
    kind: 'InternalRequest',
    metadata: {
      name: 'sign',
      namespace: 'tenant',
      uid: 'request-uid',
      resourceVersion: '1',
      generation: 1,
      creationTimestamp: CREATED,
      ...(phase && { finalizers: [FINALIZER] }),
      ...metadata,
    },
    spec: {
      pipeline: pipeline('git', { url: CATALOG, revision: 'main', pathInRepo: 'ci/sign.yaml' }),
      ...spec,
    },
    ...(phase && { status: { conditions: [condition], startTime: CREATED, ...status } }),
  };
}

export function aConfig(spec = {}, name = 'config') {
  return {
    apiVersion: 'appstudio.redhat.com/v1alpha1',
    kind: 'InternalServicesConfig',
    metadata: { name, namespace: 'service' },
    spec: { allowList: ['tenant'], allowedGitResolverURLs: [CATALOG], ...spec },
  };
}

const outcome = (status, reason, message) => ({
  conditions: [{ type: 'Succeeded', status, reason, message }],
});
export const succeeded = outcome('True', 'Succeeded', 'Tasks Completed: 1');
export const failed = outcome('False', 'Failed', 'Tasks Completed: 1 (Failed: 1)');

/** The run that the controller makes for a request, once it is started. */
export function aRun(request = aRequest(), status = { startTime: CREATED }, metadata = {}) {
  return { ...aPendingRun(request, metadata), spec: {}, status };
}

export function aPendingRun(request = aRequest(), metadata = {}) {
  const run = PipelineRunBuilder.for(request, {
    namespace: 'service',
    mark: {},
  }).build();
  const identity = { uid: 'run-uid', resourceVersion: '1', creationTimestamp: CREATED };
  return { ...run, metadata: { ...run.metadata, ...identity, ...metadata } };
}

export const claiming = (uid) => ({ annotations: claimFor(aRequest(), uid) });

export const secondsAgo = (seconds) => new Date(Date.now() - seconds * 1000).toISOString();

export function aTaskRun(task, status, message) {
  return {
    metadata: { name: `run-${task}`, labels: { 'tekton.dev/pipelineTask': task } },
    status: outcome(status, status === 'True' ? 'Succeeded' : 'Failed', message),
  };
}
