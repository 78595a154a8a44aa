export { History } from './history.ts';
export { pathOf } from './paths.ts';
export { releaseFile } from './scenarios/gitlab-releases.ts';
export { scenarios } from './scenarios/index.ts';
export {
  REQUEST_NAMESPACE,
  SERVICE_NAMESPACE,
  installRequestController,
  requestFor,
  requestNameOf,
} from './scenarios/internal-requests.ts';
export { ISSUER_FILE, gatewayFor, policyFor } from './scenarios/tls-policies.ts';
export { type Subject, startStage } from './stage.ts';
