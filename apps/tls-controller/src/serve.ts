import { Certificate } from '@keelson/api-cert-manager';
import { TLSPolicy } from '@keelson/api-kuadrant';
import type { CallContext, GateReadiness } from '@keelson/bus';
import { keyOf, type ObjectRef } from '@keelson/kube';
import { createContext } from '@keelson/tasks';
import pMap from 'p-map';
import { missingDependencies, type Facts } from './decisions/acceptance.ts';
import { assess, type Assessment } from './decisions/assessment.ts';
import { planCertificates } from './decisions/certificate-plan.ts';
import { verdictOn } from './decisions/policy-status.ts';
import { idOf } from './graph/nodes.ts';
import { scopeAround } from './graph/scope.ts';
import { Snapshot } from './graph/snapshot.ts';
import type { Service } from './service.ts';

const MAX_READS_AT_ONCE = 8;

/**
 * Whether a policy is enforced now. Its stored status may predate a change to its Gateway, issuer
 * or Certificates, so all of those are read live and judged afresh.
 */
export async function checkPolicy(
  { cluster, watched, watches }: Service,
  { name }: { readonly name: string },
  { namespace, signal }: CallContext,
): Promise<GateReadiness> {
  const { graph, missing } = watched;
  if (missing.length > 0) {
    const { reason, message } = missingDependencies(missing);
    return { passed: false, reason, message };
  }

  if (!watches(namespace)) {
    const message = `The tls-controller does not watch the namespace ${namespace}: add it to watchNamespaces`;
    return { passed: false, reason: 'NotWatched', message };
  }

  const ref = { namespace, name };
  const known = graph.get(idOf(TLSPolicy, ref));
  const snapshot = new Snapshot(
    graph,
    known ? [scopeAround(graph, known)] : [],
    cluster.loader,
    createContext({ signal }),
  );
  const facts = { graph: snapshot.graph, missing };
  await snapshot.refreshPolicy(ref);
  await pMap(
    assessmentOf(facts, ref)?.wanted ?? [],
    ({ certificate }) => snapshot.refresh(Certificate, certificate.metadata),
    { concurrency: MAX_READS_AT_ONCE },
  );

  const assessment = assessmentOf(facts, ref);
  if (!assessment) {
    const message = `TLSPolicy ${keyOf(ref)} does not exist, or is being deleted`;
    return { passed: false, reason: 'NotFound', message };
  }
  const { status, reason, message } = verdictOn(assessment, new Map());
  return { passed: status === 'True', reason, message };
}

function assessmentOf(facts: Facts, ref: ObjectRef): Assessment | undefined {
  const policy = facts.graph.get(idOf(TLSPolicy, ref));
  if (policy?.kind !== 'TLSPolicy') return undefined;
  return assess(facts, planCertificates(facts, scopeAround(facts.graph, policy)), policy);
}
