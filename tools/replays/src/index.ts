export { releaseFile } from './scenarios/gitlab-releases.ts';
export { scenarios } from './scenarios/index.ts';
export {
  installRequestController,
  REQUEST_NAMESPACE,
  requestFor,
  requestNameOf,
  SERVICE_NAMESPACE,
} from './scenarios/internal-requests.ts';
export { gatewayFor, ISSUER_FILE, policyFor } from './scenarios/tls-policies.ts';
export { startStage, type Subject } from './stage.ts';
