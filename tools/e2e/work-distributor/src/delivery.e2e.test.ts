import { gzipSync } from 'node:zlib';
import { ConfigMap, Secret } from '@keelson/api-core';
import { WorkBundle } from '@keelson/api-keelson';
import { ManifestWork } from '@keelson/api-ocm';
import { Deployment } from '@keelson/api-workloads';
import { refuse } from '@keelson/servers';
import { describe, it } from 'vitest';
import { configMap, oneAtATime, parts, web } from './manifests.fixture.ts';
import { messageOf, tenant } from './tenant.fixture.ts';
import { useWorld } from './world.fixture.ts';

const SOURCE = { 'keelson.dev/source': 'true' };

const world = useWorld();

describe.concurrent('the delivery of a bundle', () => {
  it('splits a bundle, and rewrites one work per cluster for one changed manifest', async ({
    expect,
  }) => {
    const shop = await tenant(world, [{}, {}]);
    // Six bytes each as the API server encodes them, so that a naive count would overfill a work.
    const escaped = configMap('escaped', '<>&é'.repeat(600));
    const manifests = [...parts(7000, 7000, 7000, 7000), escaped];
    const { status } = await shop.install({ manifests: [...manifests, web('v1')] });
    expect(status).toMatchObject({ progress: '2/2', lastGoodRevision: status.revision });
    expect(status.conditions.map(({ type }) => type)).toEqual(['Ready']);
    const table = await world.hub.kubectl(['get', 'workbundles', '-n', shop.namespace]);
    expect(table).toMatch(new RegExp(`shop +${status.revision} +2/2 +True +RolledOut`));

    const before = shop.clusters.map((cluster) => cluster.writes().length);
    await shop.upgrade({ manifests: [...manifests, web('v2')] });
    for (const [index, cluster] of shop.clusters.entries()) {
      expect((await cluster.works()).length).toBeGreaterThan(2);
      expect(cluster.writes().slice(before[index])).toMatchObject([{ verb: 'patch' }]);
      expect(await cluster.image()).toBe('v2');
      expect(await cluster.value('escaped')).toBe(escaped.data.value);
    }
  });

  it('keeps the UID of an object that moves to another work', async ({ expect }) => {
    const shop = await tenant(world);
    const [a] = shop.clusters;
    const held = () => world.hub.list(ConfigMap, { namespace: a.at('').namespace });
    const uidsOf = (objects) => objects.map(({ metadata }) => metadata.uid);
    await shop.install({ manifests: parts(7000, 7000) });
    expect(await a.works()).toHaveLength(1);
    const before = await held();

    await shop.upgrade({ manifests: parts(12_000, 12_000) });
    expect(await a.works()).toHaveLength(2);
    const after = await held();
    expect(uidsOf(after)).toEqual(uidsOf(before));
    expect(after.map(({ data }) => data.value.length)).toEqual([12_000, 12_000]);
    const owners = after.flatMap(({ metadata }) => metadata.ownerReferences);
    expect(new Set(owners.map(({ uid }) => uid)).size).toBe(2);
  });

  it('leaves alone the replicas that an autoscaler has set', async ({ expect }) => {
    const shop = await tenant(world);
    const [a] = shop.clusters;
    await shop.install({ manifests: [web('v1')] });
    await world.hub.kubectl(['scale', 'deploy/web', '--replicas=3', '-n', a.at('web').namespace]);
    await shop.upgrade({ manifests: [web('v2')] });
    expect(await a.get(Deployment, 'web')).toMatchObject({
      spec: { replicas: 3 },
      status: { updatedReplicas: 3 },
    });
  });

  it('follows its sources, and changes nothing while one is missing, broken or empty', async ({
    expect,
  }) => {
    const { hub } = world;
    const shop = await tenant(world);
    const [a] = shop.clusters;
    const [plain, secret] = ['plain', 'secret'].map((name) => ({
      namespace: shop.namespace,
      name,
    }));
    const zipped = gzipSync(JSON.stringify(configMap('zipped'))).toString('base64');
    const write = (text, labels = SOURCE) =>
      hub.apply({ ...configMap(), metadata: { ...plain, labels }, data: { 'app.yaml': text } });
    await write(JSON.stringify(configMap('app')));
    await hub.apply({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: secret,
      data: { 'a.gz': zipped },
    });
    const manifestsFrom = [{ configMapRef: { name: 'plain' } }, { secretRef: { name: 'secret' } }];
    await shop.create({ manifestsFrom });
    expect(messageOf(await shop.stalled('SourceMissing'))).toContain('keelson.dev/source');
    expect(a.writes()).toEqual([]);

    await hub.patch(Secret, secret, { metadata: { labels: SOURCE } });
    await shop.ready();
    expect([await a.value('app'), await a.value('zipped')]).toEqual(['v1', 'v1']);
    const written = a.writes().length;

    await write('kind: [unclosed');
    expect(messageOf(await shop.stalled('InvalidManifest'))).toContain('app.yaml');
    await write('# nothing here\n');
    await shop.stalled('SourceEmpty');
    await hub.delete(ConfigMap, plain);
    await shop.stalled('SourceMissing');
    const outage = world.service.proxy.inject(refuse(503), { verb: 'get', ...plain }, Infinity);
    await write(JSON.stringify(configMap('app', 'v2')));
    await shop.reconciling('SourceUnreadable');
    expect(a.writes()).toHaveLength(written);

    outage.remove();
    await shop.ready();
    expect(await a.value('app')).toBe('v2');
  });

  it('gives each cluster its own values, and holds only the one that lacks one', async ({
    expect,
  }) => {
    const values = (domain) => ({ labels: domain && { domain }, claims: { region: 'eu' } });
    const shop = await tenant(world, [values(undefined), values('b.example.com')]);
    const [a, b] = shop.clusters;
    await shop.create({
      manifests: [configMap('host', '${CLUSTER} ${REGION} ${DOMAIN} ${HOME}')],
      substitute: {
        CLUSTER: { fromName: true },
        REGION: { fromClaim: 'region' },
        DOMAIN: { fromLabel: 'domain' },
      },
      rolloutStrategy: oneAtATime(),
    });
    await shop.states('Held Ready');
    expect(messageOf(await shop.stalled('ClusterHeld'))).toMatch(new RegExp(`${a.name}: .*DOMAIN`));
    expect(await b.value('host')).toBe(`${b.name} eu b.example.com \${HOME}`);
    expect(a.writes()).toEqual([]);

    await a.label({ domain: 'a.example.com' });
    await shop.ready();
    expect(await a.value('host')).toContain('a.example.com');
  });

  it('repairs works on the current revision, and only reports those on an older one', async ({
    expect,
  }) => {
    const { hub } = world;
    const shop = await tenant(world, [{}, {}]);
    const [a, b] = shop.clusters;
    await shop.install({ manifests: [configMap('app')], rolloutStrategy: oneAtATime() });
    await shop.change({
      manifests: [configMap('app', 'v2')],
      rolloutStrategy: oneAtATime({ minSuccessTime: '1h' }),
    });
    await shop.states('Soaking Waiting');
    const [[workA], [workB]] = [await a.works(), await b.works()];
    const written = b.writes().length;

    const edited = {
      ...configMap('app', 'by hand'),
      metadata: { name: 'app', namespace: 'default' },
    };
    const holds = (value) => (work) => work.spec.workload.manifests[0].data.value === value;
    for (const { metadata } of [workA, workB]) {
      await hub.patch(ManifestWork, metadata, { spec: { workload: { manifests: [edited] } } });
    }
    await hub.waitFor(ManifestWork, workA.metadata, holds('v2'));
    await shop.says(`Changed by hand: ${b.name}`);

    await hub.patch(ManifestWork, workA.metadata, { metadata: { labels: null } });
    await hub.waitFor(ManifestWork, workA.metadata, ({ metadata }) => metadata.labels);
    await Promise.all([workA, workB].map(({ metadata }) => hub.delete(ManifestWork, metadata)));
    await hub.waitForDeletion(ManifestWork, workB.metadata);
    await hub.until('the work is back', async () =>
      (await a.works()).some(
        (work) => work.metadata.uid !== workA.metadata.uid && holds('v2')(work),
      ),
    );
    const { status } = await shop.states('Soaking Waiting');
    expect(status.clusters[1].reason).toBe('Drifted');
    expect(b.writes()).toHaveLength(written);

    await shop.upgrade({ rolloutStrategy: oneAtATime({ minSuccessTime: '0' }) });
    expect([await a.value('app'), await b.value('app')]).toEqual(['v2', 'v2']);
  });

  it('says which cluster refuses its writes, and serves the others meanwhile', async ({
    expect,
  }) => {
    const shop = await tenant(world, [{}, {}]);
    const [a] = shop.clusters;
    const refusal = world.service.proxy.inject(refuse(403), { namespace: a.name }, Infinity);
    await shop.create({ manifests: [configMap('app')] });
    await shop.states('Progressing Ready');
    const { status } = await shop.says(`${a.name}: injected by the fault proxy`);
    expect(status.clusters[0].reason).toBe('WriteFailed');
    refusal.remove();
    await shop.ready();
  });

  it('reaches no cluster outside the sets that are bound to its namespace', async ({ expect }) => {
    const shop = await tenant(world, []);
    const stranger = await shop.join('a', { clusterSet: `${shop.namespace}-other` });
    // Too long for a label, once the namespace is added.
    const name = 'n'.repeat(200);
    const { metadata } = await shop.create({ manifests: [configMap('app')] }, { name });
    await world.hub.waitForCondition(WorkBundle, metadata, {
      type: 'Stalled',
      reason: 'NoClusters',
    });
    expect(stranger.writes()).toEqual([]);

    await world.ocm.bind(shop.namespace, `${shop.namespace}-other`);
    await world.hub.waitForCondition(WorkBundle, metadata, { type: 'Ready' });
    expect(await stranger.value('app')).toBe('v1');
  });

  it('refuses what it cannot deliver, by name and before any write', async ({ expect }) => {
    const shop = await tenant(world);
    await shop.create({ manifests: parts(10, 30_000) });
    expect(messageOf(await shop.stalled())).toMatch(/part-1.*30,?\d{3}/);
    await shop.change({ manifests: [configMap('twice'), configMap('twice')] });
    expect(messageOf(await shop.stalled('InvalidManifest'))).toContain('twice');
    await shop.change({ manifests: [web('v1')], defaultNamespace: null });
    expect(messageOf(await shop.stalled())).toMatch(/web.*defaultNamespace/);
    expect(shop.clusters[0].writes()).toEqual([]);

    for (const [spec, complaint] of [
      [{ deleteOption: { ttlSecondsAfterFinished: 5 } }, /remove ttlSecondsAfterFinished/],
      [{ targets: { placementRef: { name: 'p' } } }, /exactly one of placementRef/],
      [{ rolloutStrategy: { progressive: { maxConcurrency: 1 } } }, /needs type: Progressive/],
      [{ rolloutStrategy: oneAtATime({ minSuccessTime: '5 min' }) }, /minSuccessTime/],
      [{ rolloutStrategy: oneAtATime({ maxFailures: 'few' }) }, /maxFailures/],
      [{ substitute: { A: {} } }, /exactly one of fromName/],
    ]) {
      await expect(shop.change(spec)).rejects.toThrow(complaint);
    }
  });
});
