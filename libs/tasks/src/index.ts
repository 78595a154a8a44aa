export { act, action, type ActionOptions } from './action.ts';
export * from './backoff.ts';
export * from './condition.ts';
export * from './context.ts';
export * from './contextual-value.ts';
export { guard, log, type Middleware, middlewareChain, register } from './middleware.ts';
export {
  asError,
  continueProcessing,
  joinErrors,
  type Outcome,
  requeue,
  requeueAfter,
  requeueOnErrorOrContinue,
  requeueOnErrorOrStop,
  requeueWithError,
  stopProcessing,
} from './outcome.ts';
export * from './pipeline.ts';
export { State, type StateKey, stateKey, type StateTag, stateTag } from './state.ts';
export { causesOf, operation, runTask, type Task, type TaskOptions } from './task.ts';
export * from './until-aborted.ts';
export * from './within.ts';
export { workflow } from './workflow.ts';
