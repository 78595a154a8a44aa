import { stateKey } from '@keelson/tasks';
import type { Plan } from './decisions/plan.ts';
import type { WriteResults } from './decisions/policy-status.ts';
import type { Scope } from './graph/scope.ts';

export const scopeKey = stateKey<Scope>('scope');
export const planKey = stateKey<Plan>('plan');
export const writeResultsKey = stateKey<WriteResults>('results of Certificate writes');
