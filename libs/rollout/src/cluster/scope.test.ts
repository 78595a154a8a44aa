import { describe, expect, it } from 'vitest';
import { rehearse } from '../index.ts';
import { hook, object, release } from '../release/manifests.fixture.ts';
import { Edge } from './edge.fixture.ts';

const cactus = object('Cactus', 'c');
const crd = object('CustomResourceDefinition', 'cacti.example.com', {
  spec: { group: 'example.com', scope: 'Cluster', names: { kind: 'Cactus', plural: 'cacti' } },
});
const healthChecks = [{ apiVersion: 'example.com/v1', kind: 'Cactus', condition: 'Ready' }];

function edgeWithoutNamespacesForCacti(): Edge {
  const edge = new Edge();
  edge.clusterScoped = ['Cactus'];
  return edge;
}

describe('a cluster-scoped object of a kind that is defined elsewhere', () => {
  it.each([
    ['shop', 'other'],
    ['shop', undefined],
    [undefined, 'shop'],
  ])('is left alone when the default namespace goes from %s to %s', async (from, to) => {
    const edge = edgeWithoutNamespacesForCacti();
    const manifests = [cactus, hook('h', 'post-install,post-upgrade', 0, 'Cactus')];
    await edge.deliver(await release(manifests, { healthChecks, defaultNamespace: from }));
    const step = await edge.deliver(
      await release(manifests, { healthChecks, defaultNamespace: to }),
    );
    expect([step.state, edge.log]).toEqual(['Healthy', []]);
  });

  it('stays the same object when its CRD joins the bundle, and is still kept', async () => {
    const edge = edgeWithoutNamespacesForCacti();
    const kept = object('Cactus', 'c', {}, { 'keelson.dev/keep': 'true' });
    await edge.deliver(await release([kept]));
    const before = edge.manifestOf('c');
    await edge.deliver(await release([crd, kept]));
    expect(edge.manifestOf('c')).toEqual(before);
    expect(edge.workOf('c').spec.deleteOption!.selectivelyOrphans!.orphaningRules).toContainEqual({
      group: 'example.com',
      resource: 'cacti',
      namespace: '',
      name: 'c',
    });
  });

  it('is not removed in a rehearsal that rewrites its work', async () => {
    const edge = edgeWithoutNamespacesForCacti();
    const manifests = [cactus, object('ConfigMap', 'a')];
    await edge.deliver(await release(manifests));
    edge.report();
    const { released } = await rehearse({
      ...edge,
      release: await release(manifests, { defaultNamespace: 'other' }),
      works: [...edge.works.values()],
    });
    expect([...released.keys()]).toEqual(['/ConfigMap/shop/a']);
  });
});

it('a namespaced object of such a kind follows the default namespace', async () => {
  const edge = new Edge();
  edge.applyErrors = { c: 'the server does not allow this method' };
  edge.available.c = 'False';
  for (const defaultNamespace of [undefined, 'shop', 'other']) {
    await edge.deliver(await release([cactus], { defaultNamespace }));
    expect(edge.manifestOf('c').metadata.namespace).toBe(defaultNamespace);
  }
});
