import type { GitLab } from '@keelson/apis/gitlab';
import { type GaugeSample, scrapedGauge } from '@keelson/operator';
import { Counter, type Registry } from 'prom-client';

const PREFIX = 'keelson_gitlab_status';

export function registerMetrics(registry: Registry, list: () => readonly GitLab[]): void {
  function gauge(
    name: string,
    help: string,
    labels: string[],
    read: (gitlab: GitLab) => GaugeSample[],
  ): void {
    const labelNames = ['gitlab_namespace', 'gitlab', ...labels];
    scrapedGauge(registry, `${PREFIX}_${name}`, help, labelNames, () =>
      list().flatMap((gitlab) => {
        const own = { gitlab_namespace: gitlab.metadata.namespace, gitlab: gitlab.metadata.name };
        return read(gitlab).map(([more, value]): GaugeSample => [{ ...own, ...more }, value]);
      }),
    );
  }

  gauge(
    'ready',
    '1 while an instance is ready; else 0, also before it has a status.',
    [],
    ({ status }) => [[{}, Number(status?.ready === true)]],
  );
  gauge(
    'condition',
    'Always 1: each condition, with its status and reason.',
    ['type', 'status', 'reason'],
    (gitlab) =>
      (gitlab.status?.conditions ?? []).map(({ type, status, reason }) => [
        { type, status, reason },
        1,
      ]),
  );
  gauge(
    'component_running',
    '1 while a component runs; 0, with the reason, while it waits.',
    ['component', 'reason'],
    ({ status }) =>
      (status?.componentStatuses ?? []).map(({ name, waiting }) => [
        { component: name, reason: waiting?.reason ?? '' },
        Number(!waiting),
      ]),
  );
  gauge(
    'version_info',
    'Always 1: the running version and the one in the spec.',
    ['version', 'spec_version'],
    ({ spec, status }) => [
      [{ version: status?.version ?? '', spec_version: spec?.version ?? '' }, 1],
    ],
  );
}

export function probeCounter(registry: Registry): Counter<'outcome'> {
  const counter = new Counter({
    name: `${PREFIX}_probes_total`,
    help: 'Periodic probes of the readiness endpoint, by outcome.',
    labelNames: ['outcome'],
    registers: [registry],
  });
  for (const outcome of ['Answered', 'Silent', 'Unreachable']) counter.inc({ outcome }, 0);
  return counter;
}
