export type { Bus, CallContext, Follower, Observation } from './bus.ts';
export { CallError } from './call-error.ts';
export { checkGate, runPipeline } from './methods.ts';
export type { GateVerdict, PipelineCall, PipelineProgress, PipelineSpec } from './methods.ts';
export type { Description, Health, ResourceRef, ResourceState } from './state.ts';
