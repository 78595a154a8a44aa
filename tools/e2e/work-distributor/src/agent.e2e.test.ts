import { ConfigMap } from '@keelson/api-core';
import { WorkBundle } from '@keelson/api-keelson';
import { Job } from '@keelson/api-workloads';
import { findCondition } from '@keelson/kube';
import { loadRelease, missingRights } from '@keelson/rollout';
import { smallCrd } from '@keelson/sandbox';
import { openTerminal } from '@keelson/sandbox/testing';
import { describe, it } from 'vitest';
import { configMap, hook, web } from './manifests.fixture.ts';
import { messageOf, tenant } from './tenant.fixture.ts';
import { useWorld } from './world.fixture.ts';

const world = useWorld();

const kindOf = (apiVersion, kind, plural, namespaced = false) => ({
  apiVersion,
  kind,
  plural,
  namespaced,
});
const Crd = kindOf(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'customresourcedefinitions',
);
const Role = kindOf('rbac.authorization.k8s.io/v1', 'ClusterRole', 'clusterroles');
const Webhooks = kindOf(
  'admissionregistration.k8s.io/v1',
  'ValidatingWebhookConfiguration',
  'validatingwebhookconfigurations',
);
const ca = () => Buffer.from(world.hub.plane.ca).toString('base64');
const service = { namespace: 'default', name: 'nobody' };

/** It matches no object, so that nothing calls it. */
const webhooks = (name) => ({
  apiVersion: Webhooks.apiVersion,
  kind: Webhooks.kind,
  metadata: { name },
  webhooks: [
    {
      name: 'guard.example.com',
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      clientConfig: { service, caBundle: 'Cg==' },
    },
  ],
});

/** Waits for a whole new apply of the work: the second to put a ConfigMap back began after the call. */
async function applyAgain(cluster) {
  for (let round = 0; round < 2; round++) {
    await world.hub.delete(ConfigMap, cluster.at('app'));
    await world.hub.until('the work is applied again', async () => {
      await cluster.agent.resync();
      return cluster.value('app');
    });
  }
}

describe.concurrent('with the rights of a stock agent', () => {
  it("knows which of Kubernetes' own kinds need more", async ({ expect }) => {
    const { hub } = world;
    await tenant(world);
    const table = await hub.kubectl(['api-resources', '--verbs=create,list', '--no-headers']);
    // Other tests have been granted some kinds, each by a role that is named for it.
    const roles = (await hub.list(Role)).map(({ metadata }) => metadata.name);
    const kinds = table
      .trim()
      .split('\n')
      .map((line) => line.split(/\s+/))
      .map((row) => ({ resource: row[0], apiVersion: row.at(-3), kind: row.at(-1) }))
      .filter(({ resource }) => !roles.some((name) => name.startsWith(`work-agent:${resource}`)))
      .filter(({ apiVersion }) =>
        /^([^.]*|.*(?<!gateway.networking)\.k8s\.io\/.*)$/.test(apiVersion),
      );
    const manifests = kinds.map(({ apiVersion, kind }) => ({
      apiVersion,
      kind,
      metadata: { name: 'x' },
    }));
    const release = await loadRelease({ manifests, defaultNamespace: 'x' }, () => undefined);
    const named = missingRights(release).map(({ group, resource }) => `${resource}.${group}`);

    const denied = [];
    for (const { resource, apiVersion } of kinds) {
      const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
      const { status } = await hub.plane.api.post(
        '/apis/authorization.k8s.io/v1/subjectaccessreviews',
        {
          spec: {
            user: 'system:serviceaccount:open-cluster-management-agent:klusterlet-work-sa',
            resourceAttributes: { verb: 'create', group, resource },
          },
        },
      );
      if (!status.allowed) denied.push(`${resource}.${group}`);
    }
    expect(denied).toContain('storageclasses.storage.k8s.io');
    expect(named.sort()).toEqual(denied.sort());
  });

  it('names the remedy for a forbidden kind, which is enough to deliver and to delete it', async ({
    expect,
  }) => {
    const { hub } = world;
    const shop = await tenant(world);
    const { sh } = openTerminal(world.sandbox);
    const Fern = kindOf('rights.example.com/v1', 'Fern', 'ferns', true);
    const fern = (name) => ({ apiVersion: Fern.apiVersion, kind: 'Fern', metadata: { name } });
    await shop.create({ manifests: [smallCrd(Fern), fern('one'), fern('two')] });
    expect(messageOf(await shop.stalled('RolloutFailed'))).toMatch(
      /Fern default\/one: .*keelson agent-role/,
    );

    await sh(`keelson agent-role shop -n ${shop.namespace} | kubectl apply -f -`);
    await shop.annotate({ 'keelson.dev/retry': 'granted' });
    await shop.ready();
    await shop.upgrade({ manifests: [smallCrd(Fern), fern('one')] });
    expect(await shop.clusters[0].get(Fern, 'two')).toBeUndefined();

    // With the role gone too early, the object that cannot be deleted is named.
    await hub.delete(Role, { name: `keelson:work-agent:${shop.namespace}:shop` });
    await hub.until('the agent has lost its rights', async () => {
      await shop.clusters[0].agent.resync();
      return messageOf(await hub.get(WorkBundle, shop.ref)).includes('agent-role');
    });
    await shop.change({ manifests: [smallCrd(Fern)] });
    expect(messageOf(await shop.says('cannot delete it'))).toContain('Fern default/one has left');
  });

  it('empties a webhook configuration and has it deleted, when it or the bundle goes', async ({
    expect,
  }) => {
    const { hub } = world;
    const shop = await tenant(world);
    const [dropped, last] = ['dropped', 'last'].map((name) => `${shop.namespace}-${name}`);
    const atDeletion = {};
    const note = ({ type, object }) => {
      if (type === 'DELETED') atDeletion[object.metadata.name] = object.webhooks ?? [];
    };
    hub.onStop(await hub.plane.api.watch(`/apis/${Webhooks.apiVersion}/${Webhooks.plural}`, note));
    await shop.install({ manifests: [configMap('app'), webhooks(dropped), webhooks(last)] });
    const injection = [{ op: 'add', path: '/webhooks/0/clientConfig/caBundle', value: ca() }];
    await hub.kubectl([
      'patch',
      Webhooks.plural,
      dropped,
      '--type=json',
      '-p',
      JSON.stringify(injection),
    ]);
    await applyAgain(shop.clusters[0]);
    expect((await hub.get(Webhooks, { name: dropped })).webhooks[0].clientConfig.caBundle).toBe(
      ca(),
    );

    await shop.upgrade({ manifests: [configMap('app'), webhooks(last)] });
    expect((await hub.get(Webhooks, { name: dropped }))?.webhooks).toBeUndefined();
    expect((await hub.get(Webhooks, { name: last })).webhooks).toHaveLength(1);
    await hub.delete(WorkBundle, shop.ref);
    await hub.until('both are deleted', () => atDeletion[dropped] && atDeletion[last]);
    expect([atDeletion[dropped], atDeletion[last]]).toEqual([[], []]);
  });

  it('removes a dropped webhook that refuses the very release which drops it', async ({
    expect,
  }) => {
    const { hub } = world;
    const shop = await tenant(world);
    const [a] = shop.clusters;
    // Its Service does not exist, so it refuses every ConfigMap with that label.
    const matchLabels = { guarded: shop.namespace };
    const broken = webhooks(`${shop.namespace}-broken`);
    const rule = {
      apiGroups: [''],
      apiVersions: ['v1'],
      resources: ['configmaps'],
      operations: ['*'],
    };
    Object.assign(broken.webhooks[0], { rules: [rule], objectSelector: { matchLabels } });
    const guarded = { ...configMap('app'), metadata: { name: 'app', labels: matchLabels } };
    await shop.install({ manifests: [configMap('other'), broken] });
    const trial = ['create', '--dry-run=server', '-n', a.at('').namespace, '-f', '-'];
    await hub.until('the webhook is in force', () =>
      hub.kubectl(trial, { input: JSON.stringify(guarded) }).then(
        () => false,
        ({ message }) => message.includes('failed calling webhook'),
      ),
    );
    await shop.upgrade({ manifests: [configMap('other'), guarded] });
    expect(await a.value('app')).toBe('v1');
  });

  it("leaves the CA that was injected into a CRD's conversion webhook, and still updates the CRD", async ({
    expect,
  }) => {
    const { hub } = world;
    const shop = await tenant(world);
    const version = (shortName) => {
      const crd = smallCrd(kindOf('converted.example.com/v1', 'Moss', 'mosses', true));
      crd.spec.names.shortNames = [shortName];
      const webhook = { conversionReviewVersions: ['v1'], clientConfig: { service } };
      crd.spec.conversion = { strategy: 'Webhook', webhook };
      return { manifests: [crd, configMap('app', shortName)] };
    };
    const ref = { name: 'mosses.converted.example.com' };
    await shop.install(version('mo'));
    await hub.patch(Crd, ref, {
      spec: { conversion: { webhook: { clientConfig: { caBundle: ca() } } } },
    });
    await applyAgain(shop.clusters[0]);
    expect((await hub.get(Crd, ref)).spec.conversion.webhook.clientConfig.caBundle).toBe(ca());
    await shop.upgrade(version('ms'));
    expect((await hub.get(Crd, ref)).spec.names.shortNames).toEqual(['ms']);
  });
});

describe('with an agent that polls once an hour', () => {
  it('installs, and upgrades with two hooks, since nothing waits for a poll', async ({
    expect,
  }) => {
    const shop = await tenant(world, [{ statusSyncIntervalMs: 3_600_000 }]);
    const [a] = shop.clusters;
    const hooks = [hook('before', 'pre-upgrade'), hook('after', 'post-upgrade')];
    await shop.install({ manifests: [...hooks, configMap('old'), web('v1')] });

    // Each is let go only once its first report is in, so that the report cannot already show its end.
    const { namespace } = a.at('');
    const held = ['before', 'web', 'after'].map((app) => [
      app,
      world.kubelet.steer(
        { namespace, labels: { app }, image: app === 'web' ? 'v2' : 'hook' },
        'Unready',
      ),
    ]);
    await shop.change({ manifests: [...hooks, web('v2')] });
    for (const [app, letGo] of held) {
      await shop.until((it) =>
        new RegExp(`/${app}: (it has not|.* not available)`).test(messageOf(it)),
      );
      letGo();
    }
    await shop.ready();
    expect(findCondition((await a.get(Job, 'after')).status.conditions, 'Complete').status).toBe(
      'True',
    );
    expect(await a.value('old')).toBeUndefined();
  });
});
