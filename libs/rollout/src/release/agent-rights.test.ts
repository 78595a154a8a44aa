import { expect, it } from 'vitest';
import { agentRightsNote, missingRights } from './agent-rights.ts';
import { object, release } from './manifests.fixture.ts';

const of = (apiVersion: string, kind: string, annotations?: Record<string, string>) => ({
  ...object(kind, 'x', {}, annotations),
  apiVersion,
});
const cacti = object('CustomResourceDefinition', 'cacti.example.com', {
  spec: { group: 'example.com', scope: 'Namespaced', names: { kind: 'Cactus', plural: 'cacti' } },
});
const cactus = object('Cactus', 'x');
const applying = (type: string, group = 'example.com', resource = 'cacti') => ({
  manifestConfigs: [
    { resourceIdentifier: { group, resource, name: '*' }, updateStrategy: { type } },
  ],
});

it.each([
  ['workloads and a CRD', [object('Deployment', 'x'), object('Job', 'x'), cacti], {}, []],
  ['a webhook', [of('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration')], {}, []],
  ['a custom resource', [cacti, cactus], {}, ['cacti: get create patch delete']],
  ['a kind that it may read', [of('v1', 'LimitRange')], {}, ['limitranges: create patch delete']],
  [
    'what is kept',
    [of('storage.k8s.io/v1', 'StorageClass', { 'keelson.dev/keep': 'true' })],
    {},
    ['storageclasses: get create patch'],
  ],
  [
    'a kind with health',
    [cacti, cactus],
    { healthChecks: [{ apiVersion: 'example.com/v1', kind: 'Cactus', condition: 'Ready' }] },
    ['cacti: get list watch create patch delete'],
  ],
  ['ReadOnly', [cacti, cactus], applying('ReadOnly'), ['cacti: get']],
  ['Update', [cacti, cactus], applying('Update'), ['cacti: get create update patch delete']],
  [
    'a CRD by server-side apply',
    [cacti],
    applying('ServerSideApply', 'apiextensions.k8s.io', 'customresourcedefinitions'),
    ['customresourcedefinitions: patch'],
  ],
])('asks for the least rights for %s', async (_, manifests, spec, expected) => {
  const rights = missingRights(await release(manifests, spec));
  expect(rights.map(({ resource, verbs }) => `${resource}: ${verbs.join(' ')}`)).toEqual(expected);
});

it('names the kinds that neither a stock agent nor a role in the bundle covers', async () => {
  const role = (label: string) => ({
    ...object('ClusterRole', 'r'),
    metadata: { name: 'r', labels: { [label]: 'true' } },
    rules: [{ apiGroups: ['example.com'], resources: ['cacti'], verbs: ['*'] }],
  });
  const noteWith = async (label: string) =>
    agentRightsNote(
      await release([cacti, cactus, of('networking.k8s.io/v1', 'IngressClass'), role(label)]),
    );
  expect(await noteWith('app')).toContain('these kinds: Cactus, IngressClass.');
  expect(await noteWith('rbac.authorization.k8s.io/aggregate-to-edit')).toContain(
    'these kinds: IngressClass.',
  );
  expect(agentRightsNote(await release([cacti]))).toBeUndefined();
});
