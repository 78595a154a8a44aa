export { isReal, missingFiles, PROJECTS, realPath, requireReal } from './folder.ts';
export { installManifests } from './manifests.ts';
export { RealProgram } from './program.ts';
export { routeWebhooks } from './webhooks.ts';
