export type { AgentReport, Feedback, ManifestReport } from './agent-report.ts';
export {
  type ApplyOptions,
  WorkApplier,
  type PatchOperation,
  type WorkOperations,
} from './applier.ts';
export { WorkBuilder, type BuildOptions, type BuildResult, type MetaForIndex } from './builder.ts';
export { BuildError, WorkConflictError } from './errors.ts';
export { idOf, type ManifestId } from './identity.ts';
export type { ManifestSummary } from './manifest-summary.ts';
export type { WorkStep } from './step.ts';
export { summarize, type WorkSummary } from './summary.ts';
export { compareText, digest } from './digest.ts';
export { describeId, groupKindOf, parseId } from './identity.ts';
export { summarizeManifest } from './manifest-summary.ts';
export { orphans } from './orphaning.ts';
export { ownedMetadata } from './owned-metadata.ts';
export { CRD, inApplyOrder } from './rank.ts';
export { isTerminating, isUpToDate } from './summary.ts';
export { checkSize } from './wanted.ts';
