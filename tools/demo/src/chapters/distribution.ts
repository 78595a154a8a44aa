import { ConfigMap } from '@keelson/api-core';
import { WorkBundle } from '@keelson/api-keelson';
import { ManifestWork } from '@keelson/api-ocm';
import { keyOf } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';
import { type Chapter, conditionOf, mustHold, putSource } from '../chapter.ts';
import { PLATFORM } from '../fleet.ts';

/** The default of OCM's webhook, and of the chart. */
const MANIFEST_LIMIT = 512_000;
const DASHBOARDS = 12;
const bundle = { namespace: PLATFORM, name: 'dashboards' };
const ready = { type: 'Ready' };

export const distribution: Chapter = {
  title: 'work-distributor: a bundle too big for one ManifestWork reaches both edge clusters',
  async play({ hub, edges }, say) {
    const source = dashboards('Requests');
    await putSource(hub, 'dashboards', source);
    await hub.applyFile('docs/examples/demo/placement.yaml');
    await hub.applyFile('docs/examples/demo/dashboards-bundle.yaml');
    const first = await hub.waitForCondition(WorkBundle, bundle, ready);
    const before = await generationsOn(hub);
    for (const { cluster } of edges) {
      const works = [...before.keys()].filter((key) => key.startsWith(`${cluster.name}/`)).length;
      const arrived = (await cluster.list(ConfigMap, { namespace: 'monitoring' })).length;
      mustHold(works > 1 && arrived === DASHBOARDS, 'a split that arrives whole', {
        works,
        arrived,
      });
      const size = `${Buffer.byteLength(source)} bytes, limit ${MANIFEST_LIMIT}`;
      say(cluster, `${arrived} ConfigMaps (${size}) arrived in ${works} ManifestWorks`);
    }
    say(hub, `WorkBundle platform/dashboards: ${conditionOf(first, 'Ready')}`);

    await putSource(hub, 'dashboards', dashboards('Latency'));
    await hub.waitFor(
      WorkBundle,
      bundle,
      ({ status }) => status?.revision !== first.status?.revision,
    );
    await hub.waitForCondition(WorkBundle, bundle, ready);
    const rewritten = [...(await generationsOn(hub))]
      .filter(([key, generation]) => before.get(key) !== generation)
      .map(([key]) => key);
    const onePerCluster = edges.every(
      ({ cluster }) => rewritten.filter((key) => key.startsWith(`${cluster.name}/`)).length === 1,
    );
    mustHold(onePerCluster, 'one rewritten work per cluster', rewritten);
    say(
      hub,
      `One changed manifest rewrote ${rewritten.length} of ${before.size} works: ${rewritten.join(', ')}`,
    );
  },
};

/** Grafana dashboards of about 47 kB each. Only the first one's title varies. */
function dashboards(firstTitle: string): string {
  return Array.from({ length: DASHBOARDS }, (_, index) => {
    const name = `service-${index + 1}`;
    const panels = Array.from({ length: 400 }, (_, id) => ({
      id,
      type: 'timeseries',
      targets: [{ expr: `rate(http_requests_total{job='${name}',route='${id}'}[5m])` }],
    }));
    const dashboard = { title: index === 0 ? firstTitle : name, panels };
    const data = { 'dashboard.json': JSON.stringify(dashboard) };
    return JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
  }).join('\n---\n');
}

async function generationsOn(hub: SandboxCluster): Promise<Map<string, number | undefined>> {
  const works = await hub.list(ManifestWork);
  return new Map(works.map((work) => [keyOf(work), work.metadata.generation]));
}
