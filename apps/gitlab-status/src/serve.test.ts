import { expect, it } from 'vitest';
import { deployment, gitlabWith, release } from './decisions/release.fixture.ts';
import { answerUpgrade, checkGitLab } from './serve.ts';

function serviceWith({ stored, objects = [], elsewhere = [] }) {
  const reads = [];
  const live = {
    get: async (_, ref) => (reads.push(ref.namespace), stored),
    list: async ({ kind }) => objects.filter((object) => object.kind === kind),
  };
  const cache = () => ({ list: () => elsewhere, lookup: () => [] });
  return { reads, cluster: { loader: { live }, cache }, watches: (name) => name === 'ns' };
}

it.each([
  ['ns', 'NotFound', ['ns']],
  ['other', 'NotWatched', []],
])('a gate in the namespace %j gets %s, after reads in %j', async (namespace, reason, expected) => {
  const service = serviceWith({});
  const readiness = await checkGitLab(service, { name: 'gitlab' }, { namespace });
  expect(readiness).toMatchObject({ passed: false, reason });
  expect(service.reads).toEqual(expected);
});

const forge = deployment('webservice', { labels: { app: 'webservice', release: 'forge' } });
const ask = (world, version) =>
  answerUpgrade(serviceWith(world), { name: 'gitlab', version }, { namespace: 'ns' });

it.each([
  ['an empty cluster', {}, '18.10.0', true, 'NotInstalled'],
  [
    'a resource that awaits its release',
    { stored: gitlabWith(), elsewhere: [gitlabWith()] },
    '18.10.0',
    true,
    'NotInstalled',
  ],
  [
    'a release of another name',
    { stored: gitlabWith(), objects: forge },
    '18.10.0',
    false,
    'NotFound',
  ],
  [
    'an instance in another namespace',
    { elsewhere: [{ kind: 'GitLab', metadata: { namespace: 'git', name: 'gitlab' } }] },
    '18.10.0',
    false,
    'NotFound',
  ],
  [
    'a release with no resource, to its own version',
    { objects: release() },
    'v18.9.1-ee',
    true,
    'SameVersion',
  ],
  [
    'a release with no resource, to a later one',
    { objects: release() },
    '18.10.0',
    false,
    'NoToken',
  ],
])('an upgrade check of %s', async (_, world, version, allowed, reason) => {
  expect(await ask(world, version)).toMatchObject({ allowed, reason });
});

it('an upgrade check refuses what is no version', async () => {
  await expect(ask({}, '18.10')).rejects.toMatchObject({ reason: 'Invalid' });
});
