export { isAvailable, selectTargets, TargetError } from './targets.ts';
export type { Inventory, Selection, Target } from './targets.ts';
