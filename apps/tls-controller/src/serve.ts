import { Certificate } from '@keelson/api-cert-manager';
import type { CallContext, GateReadiness } from '@keelson/bus';
import { keyOf, type Kind, type ObjectRef } from '@keelson/kube';
import { createContext } from '@keelson/tasks';
import { missingDependencies } from './decisions/acceptance.ts';
import { assess, type Assessment } from './decisions/assessment.ts';
import { planCertificates } from './decisions/certificate-plan.ts';
import { enforcementOf } from './decisions/enforcement.ts';
import type { Facts } from './decisions/facts.ts';
import { idOf } from './graph/nodes.ts';
import { scopeAround } from './graph/scope.ts';
import { Snapshot } from './graph/snapshot.ts';
import type { Policy } from './policy-groups.ts';
import type { Service } from './service.ts';

/** Whether the policy of this name is enforced now, in each API group that has one. */
export async function checkPolicy(
  service: Service,
  { name }: { readonly name: string },
  { namespace, signal }: CallContext,
): Promise<GateReadiness> {
  const { problem } = service.watched;
  const { missing, groups, watches } = service.watched.facts();
  if (missing.length > 0) {
    const { reason, message } = missingDependencies(missing);
    return { passed: false, reason, message };
  }
  if (!watches(namespace)) {
    const message = `The tls-controller does not watch the namespace ${namespace}: add it to watchNamespaces`;
    return { passed: false, reason: 'NotWatched', message };
  }
  // Only the watches can find the routes, the ListenerSets and the rivals that point at a Gateway.
  if (problem) {
    const message = 'A watch of the tls-controller is failing, so it cannot tell: see its log';
    return { passed: false, reason: 'NotObserved', message };
  }

  const ref = { namespace, name };
  const found = await Promise.all(groups.map(({ kind }) => assessLive(service, kind, ref, signal)));
  const answers = found.flatMap((each) => (each ? enforcementOf(each, new Map()) : []));
  const answer = answers.find(({ status }) => status !== 'True') ?? answers[0];
  if (!answer) {
    const message = `TLSPolicy ${keyOf(ref)} does not exist, or is being deleted`;
    return { passed: false, reason: 'NotFound', message };
  }
  return { passed: answer.status === 'True', reason: answer.reason, message: answer.message };
}

/** The stored status may predate a change to the target, the issuer or the Certificates. */
async function assessLive(
  { cluster, watched }: Service,
  kind: Kind<Policy>,
  ref: ObjectRef,
  signal: AbortSignal,
): Promise<Assessment | undefined> {
  const id = idOf(kind, ref);
  const known = watched.graph.get(id);
  const scope = known && scopeAround(watched.graph, known);
  const snapshot = new Snapshot(watched.facts(), scope, cluster.loader, createContext({ signal }));
  await snapshot.refreshPolicy(kind, ref);
  const wanted = assessmentOf(snapshot.facts, id)?.wanted ?? [];
  await snapshot.refreshEach(
    Certificate,
    wanted.map(({ certificate }) => certificate.metadata),
  );
  return assessmentOf(snapshot.facts, id);
}

function assessmentOf(facts: Facts, id: string): Assessment | undefined {
  const policy = facts.graph.get(id);
  if (policy?.kind !== 'TLSPolicy') return undefined;
  return assess(facts, planCertificates(facts, scopeAround(facts.graph, policy)), policy);
}
