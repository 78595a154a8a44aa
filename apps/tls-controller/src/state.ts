import type { Certificate } from '@keelson/api-cert-manager';
import type { Stored } from '@keelson/kube';
import { stateKey } from '@keelson/tasks';
import type { WriteResults } from './decisions/enforcement.ts';
import type { Plan } from './decisions/plan.ts';
import type { Scope } from './graph/scope.ts';

export const scopeKey = stateKey<Scope>('scope');
export const planKey = stateKey<Plan>('plan');
export const confirmedOrphansKey = stateKey<Stored<Certificate>[]>('confirmed orphans');
/** Not stored by a pass that has no Certificate to write. */
export const writeResultsKey = stateKey<WriteResults>('results of Certificate writes');
