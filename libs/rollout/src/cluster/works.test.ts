import { summarize } from '@keelson/manifestwork';
import { describe, expect, it } from 'vitest';
import { nextRemoval, rehearse } from '../index.ts';
import { deployment, hook, object, release } from '../release/manifests.fixture.ts';
import { Edge } from './edge.fixture.ts';
import { checkCluster } from './render.ts';

async function delivered(...args: Parameters<typeof release>) {
  const edge = new Edge();
  await edge.deliver(await release(...args));
  return edge;
}

describe('substitute', () => {
  const substitute = { DOMAIN: { fromLabel: 'domain' } };
  const withData = (data: object) => [object('ConfigMap', 'a', { data })];

  it('replaces declared names in string values, and nothing else', async () => {
    const edge = await delivered(
      withData({ '${DOMAIN}': ['www.${DOMAIN}/${DOMAIN}', '${HOME} $DOMAIN ${constructor}', 1] }),
      { substitute },
    );
    expect(edge.manifestOf('a').data).toEqual({
      '${DOMAIN}': ['www.eu.example.com/eu.example.com', '${HOME} $DOMAIN ${constructor}', 1],
    });
  });

  it('takes a value as text, from the name, an annotation or a claim', async () => {
    const edge = new Edge();
    const awkward = '"\n}: [ $& ${NAME}';
    edge.cluster.metadata.annotations = { note: awkward };
    edge.cluster.status = { clusterClaims: [{ name: 'count', value: '3' }] };
    const spec = {
      substitute: {
        NAME: { fromName: true as const },
        NOTE: { fromAnnotation: 'note' },
        COUNT: { fromClaim: 'count' },
      },
    };
    await edge.deliver(await release(withData(['${NAME}', '${NOTE}', '${COUNT}']), spec));
    expect(edge.manifestOf('a').data).toEqual(['edge-1', awkward, '3']);
  });

  it.each([
    [
      {},
      withData(['${DOMAIN}']),
      'MissingValue',
      'ManagedCluster edge-1 needs the label domain for ${DOMAIN}',
    ],
    [
      { domain: 'b' },
      [object('ConfigMap', '${DOMAIN}'), object('ConfigMap', 'b')],
      'InvalidManifest',
      'defined twice',
    ],
    [
      { domain: '' },
      [object('ConfigMap', '${DOMAIN}')],
      'InvalidManifest',
      'after substitution: metadata.name is empty',
    ],
    [
      { domain: 'x'.repeat(60) },
      withData(['${DOMAIN}'.repeat(10_000)]),
      'ManifestTooLarge',
      'ConfigMap shop/a is 600',
    ],
    [
      { domain: 'x'.repeat(200_000) },
      withData(['${DOMAIN}'.repeat(10_000)]),
      'LimitExceeded',
      '32 MiB',
    ],
  ])(
    'holds a cluster, with no write, whose values will not do: %#',
    async (labels, manifests, reason, message) => {
      const edge = new Edge();
      edge.cluster.metadata.labels = labels as Record<string, string>;
      const target = { ...edge, release: await release(manifests, { substitute }) };
      const hold = { reason, message: expect.stringContaining(message) };
      expect(await edge.next(target.release)).toEqual({
        state: 'Held',
        ...hold,
        apply: [],
        delete: [],
      });
      expect([checkCluster(target), checkCluster(target)]).toEqual([hold, hold]);
    },
  );

  it('does not hold a cluster for a value that nothing uses', async () => {
    const unused = await release(withData({}), { substitute: { ZONE: { fromLabel: 'zone' } } });
    expect(checkCluster({ ...new Edge(), release: unused })).toBeUndefined();
  });
});

describe('keeping', () => {
  const orphaned = (edge: Edge, name: string) =>
    edge.workOf(name).spec.deleteOption?.selectivelyOrphans?.orphaningRules;

  it('orphans Namespaces, claims, CRDs and what Helm would keep, unless they opt out', async () => {
    const edge = await delivered([
      object('Namespace', 'shop'),
      object('CustomResourceDefinition', 'crd'),
      object('PersistentVolumeClaim', 'data'),
      object('PersistentVolumeClaim', 'scratch', {}, { 'keelson.dev/keep': 'false' }),
      object('Secret', 'key', {}, { 'helm.sh/resource-policy': 'keep' }),
      object('ConfigMap', 'plain'),
    ]);
    expect(orphaned(edge, 'plain')).toEqual([
      { group: '', resource: 'namespaces', namespace: '', name: 'shop' },
      {
        group: 'apiextensions.k8s.io',
        resource: 'customresourcedefinitions',
        namespace: '',
        name: 'crd',
      },
      { group: '', resource: 'persistentvolumeclaims', namespace: 'shop', name: 'data' },
      { group: '', resource: 'secrets', namespace: 'shop', name: 'key' },
    ]);
  });

  it("corrects a guessed plural from the agent's report", async () => {
    const edge = new Edge();
    const kept = await release([object('Cactus', 'c', {}, { 'keelson.dev/keep': 'true' })]);
    await edge.deliver(kept);
    edge.workOf('c').status!.resourceStatus!.manifests![0]!.resourceMeta.resource = 'cacti';
    edge.write(await edge.next(kept));
    expect(orphaned(edge, 'c')).toMatchObject([
      { resource: 'cacti', namespace: 'shop' },
      { resource: 'cacti', namespace: '' },
    ]);
    expect(edge.workOf('c').spec.manifestConfigs).toMatchObject([
      { resourceIdentifier: { resource: 'cacti' } },
    ]);
  });

  it('has the agent let go of a kept Job that it fails to apply, before the work goes', async () => {
    const edge = await delivered([object('Job', 'seed', {}, { 'keelson.dev/keep': 'true' })]);
    const work = edge.workOf('seed');
    edge.applyErrors = { seed: 'field is immutable' };
    edge.report();
    work.status!.resourceStatus!.manifests![0]!.resourceMeta.resource = 'jobs';
    const step = await nextRemoval({
      bundle: { ...edge.bundle, spec: {} },
      works: [summarize(work)],
      readWork: async () => work,
    });
    expect(step.delete).toEqual([]);
    expect(step.apply[0]!.spec.manifestConfigs![0]!.updateStrategy).toEqual({ type: 'CreateOnly' });
  });

  it('has the agent apply a deleteOption that was set just before the removal', async () => {
    const edge = await delivered([deployment('web'), object('Job', 'migrate')]);
    await edge.remove({ deleteOption: { propagationPolicy: 'Orphan' } });
    expect(edge.log).toEqual(['~web', '-migrate', '-web']);
  });
});

it("defaults to forced server-side apply, Update for CRDs, and puts the bundle's own configs first", async () => {
  const resourceIdentifier = {
    group: 'apps',
    resource: 'deployments',
    namespace: 'shop',
    name: 'web',
  };
  const manifestConfigs = [
    { resourceIdentifier, feedbackRules: [{ type: 'WellKnownStatus' as const }] },
    { resourceIdentifier: { ...resourceIdentifier, name: 'elsewhere' } },
  ];
  const edge = await delivered(
    [object('Deployment', 'web'), object('CustomResourceDefinition', 'crd')],
    { manifestConfigs },
  );
  expect(edge.workOf('web').spec.manifestConfigs).toMatchObject([
    { resourceIdentifier, feedbackRules: [{ type: 'WellKnownStatus' }, { type: 'JSONPaths' }] },
    {
      resourceIdentifier: { resource: 'customresourcedefinitions' },
      updateStrategy: { type: 'Update' },
    },
    {
      resourceIdentifier: { resource: 'deployments' },
      updateStrategy: { type: 'ServerSideApply', serverSideApply: { force: true } },
    },
  ]);
});

it('gives valid names and labels to the works of a bundle with the longest name', async () => {
  const edge = new Edge();
  edge.bundle.metadata.name = `${'a'.repeat(89)}.${'b'.repeat(163)}`;
  await edge.deliver(
    await release([
      object('ConfigMap', 'a'),
      hook(`system:${'X'.repeat(200)}`, 'pre-install', 0, 'ClusterRole'),
    ]),
  );
  expect(edge.works.size).toBe(2);
  for (const { metadata } of edge.works.values()) {
    expect(metadata.name).toMatch(/^[a-z0-9][-a-z0-9]{0,186}[a-z0-9]$/);
    expect(metadata.labels!['keelson.dev/bundle']).toMatch(/^\w{1,63}$/);
  }
});

it('ends a rehearsal with the works that a delivery ends with', async () => {
  const edge = new Edge();
  edge.manifestLimit = 1000;
  const version = (size: number) =>
    release([
      object('Namespace', `n${size}`),
      hook('check', 'pre-upgrade'),
      ...['a', 'b'].map((name) => object('ConfigMap', name, { data: 'x'.repeat(size) })),
    ]);
  await edge.deliver(await version(100));
  const next = await version(500);
  const { works, released } = await rehearse({
    ...edge,
    release: next,
    works: structuredClone([...edge.works.values()]),
  });
  await edge.deliver(next);
  const specs = (list: typeof works) =>
    Object.fromEntries(list.map(({ metadata, spec }) => [metadata.name, spec]));
  expect(specs(works)).toEqual(specs([...edge.works.values()]));
  expect([...released]).toEqual([['/Namespace//n100', 'orphaned']]);
});
