import type { ComponentStatus, GitLab } from '@keelson/api-gitlab';
import { findCondition } from '@keelson/kube';
import { objectGauges } from '@keelson/operator';
import { Counter, type Registry } from 'prom-client';
import type { ProbeResult } from './probe/request.ts';

export interface Metrics {
  readonly countProbe: (result: ProbeResult) => void;
}

/** While the workloads cannot be read, the status only remembers its components. */
function observedComponents(status: GitLab['status']): ComponentStatus[] {
  const isObserved = findCondition(status?.conditions, 'Ready')?.reason !== 'ObservationFailed';
  return isObserved ? (status?.componentStatuses ?? []) : [];
}

export function registerMetrics(registry: Registry, gitlabs: { list(): GitLab[] }): Metrics {
  const gauge = objectGauges(registry, 'gitlab', gitlabs);

  gauge(
    'keelson_gitlab_status_ready',
    '1 while an instance is ready; else 0, also before it has a status.',
    [],
    ({ status }) => [[{}, Number(status?.ready === true)]],
  );
  gauge(
    'keelson_gitlab_status_condition',
    'Always 1: each condition, with its status and reason.',
    ['type', 'status', 'reason'],
    (gitlab) =>
      (gitlab.status?.conditions ?? []).map(({ type, status, reason }) => [
        { type, status, reason },
        1,
      ]),
  );
  gauge(
    'keelson_gitlab_status_component_running',
    '1 while a component runs; 0, with the reason, while it waits.',
    ['component', 'reason'],
    ({ status }) =>
      observedComponents(status).map(({ name, waiting }) => [
        { component: name, reason: waiting?.reason ?? '' },
        Number(!waiting),
      ]),
  );
  gauge(
    'keelson_gitlab_status_version_info',
    'Always 1: the running version and the one in the spec.',
    ['version', 'spec_version'],
    ({ spec, status }) => [
      [{ version: status?.version ?? '', spec_version: spec?.version ?? '' }, 1],
    ],
  );

  const probes = new Counter({
    name: 'keelson_gitlab_status_probes_total',
    help: 'Periodic probes of the readiness endpoint, by outcome.',
    labelNames: ['outcome'],
    registers: [registry],
  });
  for (const outcome of ['Answered', 'Silent', 'Unreachable']) probes.inc({ outcome }, 0);
  return { countProbe: ({ outcome }) => probes.inc({ outcome }) };
}
