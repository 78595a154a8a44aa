import { ConfigMap } from '@keelson/api-core';
import { ManagedCluster, ManifestWork, Placement, PlacementDecision } from '@keelson/api-ocm';
import { Deployment, Job } from '@keelson/api-workloads';
import { findCondition } from '@keelson/kube';
import { useSandbox } from '@keelson/testing/vitest';
import { describe, expect, it } from 'vitest';
import { crdSet, smallCrd } from '../../crds.ts';
import { isReal } from '../../real/folder.ts';
import { allowAgent, ocmHubCrds, startOcm } from './index.ts';
import { AGENT_ACCOUNT, STOCK_RULES } from './rights.ts';
import {
  configMap,
  crd,
  deployment,
  job,
  managedCluster,
  WebhookConfiguration,
  webhookConfiguration,
} from './works.fixture.ts';

// These run on the real programs too, and so hold the stand-ins to them.

const LIMIT = 20_000;
const Gizmo = { apiVersion: 'example.com/v1', kind: 'Gizmo', plural: 'gizmos', namespaced: true };
let hub, ocm;

const crds = [ocmHubCrds, crdSet({ small: [smallCrd(Gizmo)] })];
useSandbox({ clusters: { hub: { crds } }, audit: false }, async (world) => {
  ({ hub } = world);
  [ocm] = await Promise.all([
    startOcm(hub, { manifestLimit: LIMIT }),
    hub.startControllers(['garbage-collector-controller', 'clusterrole-aggregation-controller']),
  ]);
});

const join = (name, options?) => managedCluster(hub, ocm, name, options);
const config = (resource, name, settings) => ({
  manifestConfigs: [
    {
      resourceIdentifier: {
        group: { deployments: 'apps', jobs: 'batch' }[resource],
        resource,
        namespace: 'default',
        name,
      },
      ...settings,
    },
  ],
});
const errorOf = (work, ordinal) =>
  findCondition<{ type; message }>(
    work.status.resourceStatus.manifests[ordinal].conditions,
    'Applied',
  ).message;

describe.concurrent('the webhook', () => {
  it('takes a work of exactly the limit, as the API server encodes it, and not a byte more', async () => {
    const { put } = await join('sizes');
    const text = '<é>&'.repeat(100);
    const sized = (extra) => {
      const used = JSON.stringify(configMap('a', '')).length + 100 * (6 + 2 + 6 + 6) + 1 + 3;
      return configMap('a', text + 'x'.repeat(LIMIT - used + extra));
    };
    await put('fits', [sized(0)]);
    await expect(put('over', [sized(1)])).rejects.toThrow(`is ${LIMIT + 1} bytes`);
  });

  it('refuses an empty work and a repeated manifest, and stores the defaults', async () => {
    const { put } = await join('checks');
    await expect(put('a', [])).rejects.toThrow('should not be empty');
    await expect(put('a', [configMap('a'), configMap('a')])).rejects.toThrow('duplicate');
    const strategy = { updateStrategy: { serverSideApply: {} } };
    const work = await put('a', [configMap('a')], {
      deleteOption: {},
      ...config('x', 'x', strategy),
    });
    expect(work.spec).toMatchObject({
      deleteOption: { propagationPolicy: 'Foreground' },
      ...config('x', 'x', {
        resourceIdentifier: {},
        feedbackScrapeType: 'Poll',
        updateStrategy: { type: 'Update', serverSideApply: { fieldManager: 'work-agent' } },
      }),
    });
  });
});

describe.concurrent('the work agent', () => {
  it('loses an object that is moved naively, even if the hub hears of the destination first', async () => {
    const { agent, put, settle, at } = await join('naive');
    await settle('source', [configMap('data'), configMap('other')]);
    const before = await hub.get(ConfigMap, at('data'));

    const release = agent.hold((work) => work.metadata.name === 'destination');
    await put('destination', [configMap('data')]);
    await settle('source', [configMap('other')]);
    await hub.waitForDeletion(ConfigMap, at('data'));
    release();

    const after = await hub.waitFor(ConfigMap, at('data'));
    expect(after.metadata.uid).not.toBe(before.metadata.uid);
  });

  it('keeps an object that the destination owns before the source lets go', async () => {
    const { settle, at } = await join('careful');
    await settle('source', [configMap('data'), configMap('other')]);
    const before = await hub.get(ConfigMap, at('data'));
    await settle('destination', [configMap('data')]);
    await settle('source', [configMap('other')]);
    expect((await hub.get(ConfigMap, at('data'))).metadata).toMatchObject({
      uid: before.metadata.uid,
      ownerReferences: [{ name: expect.stringMatching(/-destination$/) }],
    });
  });

  it.each([
    ['Update', { replicas: 1, image: 'v2' }],
    ['ServerSideApply', { replicas: 10, image: 'v2' }],
    ['CreateOnly', { replicas: 10, image: 'v1' }],
  ])('leaves a scaled Deployment, after an upgrade by %s, at %o', async (type, expected) => {
    const { settle, at } = await join(type.toLowerCase());
    const strategy = config('deployments', '*', { updateStrategy: { type } });
    await settle('web', [deployment('v1')], strategy);
    await hub.patch(Deployment, at('web'), { spec: { replicas: 10 } });
    await settle('web', [deployment('v2')], strategy);
    const { spec } = await hub.get(Deployment, at('web'));
    expect({ replicas: spec.replicas, image: spec.template.spec.containers[0].image }).toEqual(
      expected,
    );
  });

  // The real agent has this gap too, but only when it loses a race with itself.
  it.runIf(!isReal('ocm'))(
    'reports a new generation as applied and available while the feedback is still old',
    async () => {
      const { agent, settle, ref } = await join('lagging', { feedbackLagMs: 1500 });
      const path = '.metadata.annotations.example\\.com/version';
      const rules = config('deployments', 'web', {
        feedbackRules: [{ type: 'JSONPaths', jsonPaths: [{ name: 'version', path }] }],
      });
      const version = ({ status }) =>
        status.resourceStatus.manifests[0].statusFeedback.values?.[0].fieldValue.string;
      const history = [];
      const stop = await hub.plane.api.watch(
        `/apis/${ManifestWork.apiVersion}/namespaces/${agent.name}/manifestworks`,
        ({ object }) => history.push(object),
      );
      await settle('web', [deployment('v1')], rules);
      await hub.waitFor(ManifestWork, ref('web'), (work) => version(work) === 'v1');
      await settle('web', [deployment('v2')], rules);
      await hub.until('the feedback has caught up', () => version(history.at(-1)) === 'v2');
      stop();
      const looksCurrent = ({ status }) =>
        status?.conditions.every((each) => each.status === 'True' && each.observedGeneration === 2);
      expect(history.filter(looksCurrent).map(version)).toEqual(['v1', 'v2']);
    },
  );

  it("reads feedback by Kubernetes' JSONPath", async () => {
    const { settle, ref } = await join('paths');
    const web = deployment('v1');
    web.spec.template.spec.containers[0].env = [
      { name: 'A', value: 'a.b' },
      { name: 'B', value: 'b' },
      { name: 'EMPTY' },
    ];
    const env = '.spec.template.spec.containers[0].env';
    const cases = [
      ['.metadata.annotations.example\\.com/version', 'v1'],
      ['.metadata.annotations.example.com/version', undefined],
      ['.metadata.annotations.constructor', undefined],
      ['.spec.template.spec.containers[*].name', 'a'],
      [`${env}[1:2].name`, 'B'],
      [`${env}[?(@.value=="a.b")].name`, 'A'],
      [`${env}[?(@.value!="a.b")].name`, 'B'],
      ['.spec.missing[?(@.type=="B")].status', undefined],
      [`${env}[*].name`, 'A'],
      [env, undefined],
      [`${env}[?(@.name=="A" && @.value=="a.b")].name`, undefined],
    ];
    const jsonPaths = cases.map(([path], index) => ({ name: `${index}`, path }));
    const feedbackRules = [{ type: 'JSONPaths', jsonPaths }];
    await settle('web', [web], config('deployments', 'web', { feedbackRules }));
    const valuesOf = ({ status }) => status.resourceStatus.manifests[0].statusFeedback?.values;
    const values = valuesOf(await hub.waitFor(ManifestWork, ref('web'), valuesOf));
    const found = (name) => values.find((value) => value.name === name)?.fieldValue.string;
    expect(jsonPaths.map(({ name, path }) => [path, found(name)])).toEqual(cases);
  });

  it('stops applying a work once its Job has ended, even in failure', async () => {
    const { agent, put, settle, ref, at } = await join('complete');
    const rules = config('jobs', 'once', {
      conditionRules: [{ condition: 'Complete', type: 'WellKnownConditions' }],
    });
    await settle('job', [job(), configMap('beside', 'old')], rules);
    const conditions = ['FailureTarget', 'Failed'].map((type) => ({ type, status: 'True' }));
    await hub.patchStatus(Job, at('once'), { startTime: '2026-01-01T00:00:00Z', conditions });
    await hub.waitForCondition(ManifestWork, ref('job'), { type: 'Complete' });

    await put('job', [job(), configMap('beside', 'new')], rules);
    await hub.waitForCondition(ManifestWork, ref('job'), { type: 'Complete' });
    await agent.resync();
    await settle('later', [configMap('later')]);
    expect((await hub.get(ConfigMap, at('beside'))).data.value).toBe('old');
  });

  it('applies the rest of a work with a bad manifest, and prunes nothing while a kind is unknown', async () => {
    const { settle, at } = await join('broken');
    await settle('work', [configMap('left')]);
    const unknown = { apiVersion: 'example.com/v1', kind: 'Unknown', metadata: { name: 'x' } };
    const homeless = { ...configMap('x'), metadata: { name: 'x' } };
    const work = await settle('work', [unknown, homeless, configMap('fine')], {}, 'False');
    expect(errorOf(work, 0)).toContain(`doesn't have a resource type "Unknown"`);
    expect(errorOf(work, 1)).toContain('does not allow this method');
    expect(await hub.list(ConfigMap, at(''))).toHaveLength(2);
  });

  it('may not patch a CRD, nor write what the executor may not', async () => {
    const { settle } = await join('forbidden');
    const resourceIdentifier = {
      group: 'apiextensions.k8s.io',
      resource: 'customresourcedefinitions',
      name: '*',
    };
    const manifestConfigs = [{ resourceIdentifier, updateStrategy: { type: 'ServerSideApply' } }];
    expect(errorOf(await settle('crd', [crd], { manifestConfigs }, 'False'), 0)).toMatch(
      /forbidden/,
    );
    const serviceAccount = { namespace: 'default', name: 'nobody' };
    const executor = { subject: { type: 'ServiceAccount', serviceAccount } };
    const work = await settle('as', [configMap('a')], { executor }, 'False');
    expect(errorOf(work, 0)).toContain('not allowed');
  });

  it('has the rights of a stock klusterlet, and no others', async () => {
    await join('rights');
    const allowed = (rules) =>
      rules.flatMap(({ apiGroups, resources, verbs }) =>
        apiGroups.flatMap((group) =>
          resources.flatMap((resource) => verbs.map((verb) => `${verb} ${resource}.${group}`)),
        ),
      );
    const read = (path) => hub.plane.api.get(`/apis/rbac.authorization.k8s.io/v1/${path}`);
    const bound = (await read('clusterrolebindings')).items
      .filter(({ subjects }) => subjects?.some(({ name }) => name === AGENT_ACCOUNT.name))
      .map(({ roleRef }) => roleRef.name);
    expect(bound).toContain('admin');
    const roles = await Promise.all(
      bound.filter((name) => name !== 'admin').map((name) => read(`clusterroles/${name}`)),
    );
    const granted = allowed(roles.flatMap(({ rules }) => rules));
    expect(new Set(granted.filter((right) => !right.includes('gizmos')))).toEqual(
      new Set(allowed(STOCK_RULES)),
    );
  });

  it('is refused a custom kind, and prunes nothing, until a role is aggregated to its own', async () => {
    const { settle, at } = await join('widened');
    await settle('work', [configMap('left')]);
    const gizmo = {
      apiVersion: Gizmo.apiVersion,
      kind: 'Gizmo',
      metadata: configMap('g').metadata,
    };
    const work = await settle('work', [gizmo], {}, 'False');
    expect(errorOf(work, 0)).toMatch(
      /^Failed to apply manifest: gizmos.example.com "g" is forbidden: User "system:serviceaccount:open-cluster-management-agent:klusterlet-work-sa" cannot get/,
    );
    expect(await hub.get(ConfigMap, at('left'))).toBeDefined();

    await allowAgent(hub, Gizmo);
    await hub.waitFor(Gizmo, at('g'));
    await hub.waitForDeletion(ConfigMap, at('left'));
  });

  it('says nothing of a webhook configuration that it may not prune, which goes only with the work', async () => {
    const { settle, ref, at } = await join('webhooks');
    const { metadata } = webhookConfiguration;
    await settle('work', [webhookConfiguration, configMap('beside'), configMap('staying')]);
    await settle('work', [configMap('staying')]);
    await hub.waitForDeletion(ConfigMap, at('beside'));
    expect(await hub.get(WebhookConfiguration, metadata)).toBeDefined();

    await hub.delete(ManifestWork, ref('work'));
    await hub.waitForDeletion(ManifestWork, ref('work'));
    await hub.waitForDeletion(WebhookConfiguration, metadata);
  });

  it('lets an executor write a role only with rights that the executor holds', async () => {
    const { settle, at } = await join('escalation');
    const { namespace } = at('');
    for (const command of [
      'create role writer --verb=get,create,update,patch,delete --resource=roles',
      `create rolebinding writer --role=writer --serviceaccount=${namespace}:writer`,
    ]) {
      await hub.kubectl([...command.split(' '), '-n', namespace]);
    }
    const role = (name, apiGroup, resource) => ({
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'Role',
      metadata: { namespace: 'default', name },
      rules: [{ apiGroups: [apiGroup], resources: [resource], verbs: ['get'] }],
    });
    const serviceAccount = { namespace: 'default', name: 'writer' };
    const executor = { subject: { type: 'ServiceAccount', serviceAccount } };
    const roles = [role('held', 'rbac.authorization.k8s.io', 'roles'), role('more', '', 'secrets')];
    const work = await settle('roles', roles, { executor }, 'False');
    expect(errorOf(work, 0)).toBe('Apply manifest complete');
    expect(errorOf(work, 1)).toContain('more, error: permission escalation');
  });

  it('between polls, reads an object again only if it is watched or its work changes', async () => {
    const feedbackRules = [{ type: 'JSONPaths', jsonPaths: [{ name: 'v', path: '.data.value' }] }];
    const entry = (name, settings) => config('configmaps', name, settings).manifestConfigs;
    const watch = entry('app', { feedbackRules, feedbackScrapeType: 'Watch' });
    const valueOf = ({ status }) =>
      status.resourceStatus.manifests[0].statusFeedback?.values?.[0].fieldValue.string;
    const deliver = async (name, manifestConfigs) => {
      const { settle, ref, at } = await join(name, { statusSyncIntervalMs: 600_000 });
      const reports = (value) =>
        hub.waitFor(ManifestWork, ref('app'), (work) => valueOf(work) === value);
      await settle('app', [configMap('app')], { manifestConfigs });
      await reports('v');
      return { reports, work: ref('app'), object: at('app') };
    };
    // The last entry that matches decides how an object is read, even by its default.
    const polled = await deliver('polled', [...watch, ...entry('*', {})]);
    const watched = await deliver('watched', watch);

    for (const { object } of [polled, watched]) {
      await hub.patch(ConfigMap, object, { data: { value: 'changed' } });
    }
    await watched.reports('changed');
    expect(valueOf(await hub.get(ManifestWork, polled.work))).toBe('v');
    await hub.patch(ManifestWork, polled.work, { metadata: { annotations: { poke: 'now' } } });
    await polled.reports('changed');
  });

  it('deletes what a work owns, but not what it orphaned in time, and nothing while offline', async () => {
    const { agent, put, settle, ref, at } = await join('orphans');
    const manifests = ['in-time', 'too-late', 'owned'].map((name) => configMap(name));
    const keep = (...names) => ({
      deleteOption: {
        propagationPolicy: 'SelectivelyOrphan',
        selectivelyOrphans: {
          orphaningRules: names.map((name) => ({
            resource: 'configmaps',
            namespace: 'default',
            name,
          })),
        },
      },
    });
    await settle('work', manifests, keep('in-time'));
    await agent.disconnect();
    await put('work', manifests, keep('in-time', 'too-late'));
    await hub.delete(ManifestWork, ref('work'));
    expect(await hub.list(ConfigMap, at(''))).toHaveLength(3);

    await agent.reconnect();
    await hub.waitForDeletion(ManifestWork, ref('work'));
    expect(await hub.list(ConfigMap, at(''))).toMatchObject([{ metadata: { name: 'in-time' } }]);
  });
});

it('places clusters of bound sets in groups, and drops one that stays offline', async () => {
  const namespace = await hub.createNamespace();
  const [{ agent }] = await Promise.all([
    join('p-1', { clusterSet: 'placed' }),
    join('p-2', { clusterSet: 'placed', labels: { canary: 'true' } }),
    join('p-3', { clusterSet: 'unbound' }),
  ]);
  await ocm.bind(namespace, 'placed');
  const groupClusterSelector = { labelSelector: { matchLabels: { canary: 'true' } } };
  const decisionGroups = [{ groupName: 'canary', groupClusterSelector }];
  const tolerations = [{ operator: 'Exists', tolerationSeconds: 2 }];
  const { metadata } = await hub.apply({
    apiVersion: Placement.apiVersion,
    kind: 'Placement',
    metadata: { namespace, name: 'all' },
    spec: { tolerations, decisionStrategy: { groupStrategy: { decisionGroups } } },
  });
  const decided = async (count) => {
    await hub.waitFor(
      Placement,
      metadata,
      ({ status }) => status?.numberOfSelectedClusters === count,
    );
    const decisions = await hub.list(PlacementDecision, { namespace });
    return decisions.map(({ status }) => status.decisions.map(({ clusterName }) => clusterName));
  };
  expect(await decided(2)).toEqual([['p-2'], ['p-1']]);
  await agent.disconnect();
  expect(await decided(1)).toEqual([['p-2']]);
  const [taint] = (await hub.get(ManagedCluster, { name: 'p-1' })).spec.taints;
  expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(taint.timeAdded) + 2000);
});
