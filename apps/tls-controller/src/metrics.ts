import { objectGauges, scrapedGauge, type GaugeSample } from '@keelson/operator';
import { Counter, type Registry } from 'prom-client';
import { describePolicy } from './announce.ts';
import { isOurs, ownerOf } from './decisions/ownership.ts';
import { renewalProblem } from './decisions/readiness.ts';
import type { Service } from './service.ts';
import { certificates } from './views.ts';

/** All are worked out when they are scraped. The `kuadrant_` ones keep Kuadrant's dashboards working. */
export function registerMetrics(registry: Registry, service: Service): void {
  const { policies, watched } = service;
  const gauge = scrapedGauge.bind(undefined, registry);
  const policyGauge = objectGauges(registry, 'policy', policies);
  const kind = 'TLSPolicy';

  gauge('kuadrant_policies_total', 'Policies, by kind.', ['kind'], () => [
    [{ kind }, policies.list().length],
  ]);
  gauge(
    'kuadrant_policies_enforced',
    'Policies, by whether they are enforced.',
    ['kind', 'status'],
    () => {
      const all = policies.list();
      const count = all.filter((each) => describePolicy(each)?.health === 'Ready').length;
      return [
        [{ kind, status: 'true' }, count],
        [{ kind, status: 'false' }, all.length - count],
      ];
    },
  );
  gauge('kuadrant_dependency_detected', '1 if the dependency is installed.', ['dependency'], () => [
    [{ dependency: 'cert-manager' }, Number(!watched.facts().missing.includes('Cert Manager'))],
  ]);
  gauge(
    'kuadrant_controller_registered',
    '1 if the controller has all it needs.',
    ['controller'],
    () => [[{ controller: 'tls_policies' }, Number(watched.facts().missing.length === 0)]],
  );
  policyGauge(
    'keelson_tls_controller_policy_not_enforced',
    '1 for each TLSPolicy that is not enforced.',
    ['reason'],
    (policy) => {
      const { health, reason = 'Reconciling' } = describePolicy(policy) ?? {};
      return health === 'Ready' ? [] : [[{ reason }, 1]];
    },
  );
  gauge(
    'keelson_tls_controller_failing_renewal_expiry_timestamp_seconds',
    'When a certificate expires, for each one that is not being renewed.',
    ['policy_namespace', 'policy', 'certificate_namespace', 'certificate'],
    () => failingRenewals(service),
  );
  new Counter({
    name: 'keelson_tls_controller_nodes_visited_total',
    help: 'Nodes of the graph that queries have looked at.',
    registers: [registry],
    collect() {
      this.reset();
      this.inc(watched.graph.visits);
    },
  });
}

function failingRenewals({ cluster, watched }: Service): GaugeSample[] {
  const facts = watched.facts();
  return cluster
    .cache(certificates)
    .list()
    .filter((each) => renewalProblem(each, facts.nowMs) && isOurs(facts, each))
    .flatMap((certificate): GaugeSample[] => {
      const { metadata, status } = certificate;
      const owner = ownerOf(certificate);
      if (!owner || !status?.notAfter) return [];
      const labels = {
        policy_namespace: owner.namespace,
        policy: owner.name,
        certificate_namespace: metadata.namespace,
        certificate: metadata.name,
      };
      return [[labels, Date.parse(status.notAfter) / 1000]];
    });
}
