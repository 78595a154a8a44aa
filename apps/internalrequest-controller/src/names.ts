const INTERNAL_SERVICES = 'internal-services.appstudio.openshift.io';

// These are konflux-ci/internal-services's, so that either controller can finish the other's work.
export const FINALIZER = `${INTERNAL_SERVICES}/pipelinerun-cleanup`;
export const NAME_LABEL = `${INTERNAL_SERVICES}/name`;
export const NAMESPACE_LABEL = `${INTERNAL_SERVICES}/namespace`;
export const RUN_TYPE_LABELS = { 'pipelines.appstudio.openshift.io/type': 'release' };
export const REQUEST_ANNOTATION = 'operator-sdk/primary-resource';
export const REQUEST_TYPE_ANNOTATION = 'operator-sdk/primary-resource-type';
export const CONFIG_NAME = 'config';

// Annotations, because a tenant chooses a run's labels and could forge one.
export const REQUEST_UID_ANNOTATION = 'keelson.dev/request-uid';
export const REQUEST_GENERATION_ANNOTATION = 'keelson.dev/request-generation';
export const CONTROLLER_ANNOTATION = 'keelson.dev/controller';
export const REMOTE_ANNOTATION = 'keelson.dev/remote-cluster';
export const CANCELLED_AT_ANNOTATION = 'keelson.dev/cancelled-at';

/** On a request, because upstream's CRD would drop a new field of the status. */
export const RUN_UID_ANNOTATION = 'keelson.dev/run-uid';

/** On a request that was made for a call: the calling cluster. */
export const CALLER_ANNOTATION = 'keelson.dev/caller';
