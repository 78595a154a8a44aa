import { describe, expect, it } from 'vitest';
import { aConfig, aRequest, CATALOG, claiming, limits, pipeline } from '../objects.fixture.ts';
import { refusalOf } from './admission.ts';

const FORK = 'https://git.example.com/fork.git';
const refusal = (spec, { urls = [CATALOG], ...more } = {}) =>
  refusalOf(aRequest({ spec }), aConfig({ allowedGitResolverURLs: urls }), { ...limits, ...more });
const git = (params, more) => ({
  pipeline: { ...pipeline('git', { url: CATALOG, ...params }), ...more },
});

describe('the config', () => {
  it.each([
    ['is missing', undefined],
    ['has no spec', { ...aConfig(), spec: undefined }],
    ['has an empty list', aConfig({ allowList: [] })],
    ['lists only look-alikes', aConfig({ allowList: ['tenant-2', 'Tenant', '*'] })],
  ])('refuses a namespace when it %s', (_, config) => {
    expect(refusalOf(aRequest(), config, limits)).toContain('namespace "tenant" is not in');
  });

  it.each([FORK, `${CATALOG}/`, ''])('refuses the URL %j, and names the cures', (url) => {
    expect(refusal(git({ url }))).toBe(
      `The git URL "${url}" is not permitted. Use one of "${CATALOG}", or ask the controller's administrator to add it to spec.allowedGitResolverURLs of the InternalServicesConfig "config".`,
    );
  });

  it('refuses a git resolver with no URL', () => {
    expect(refusal({ pipeline: pipeline('git', { repo: 'fork' }) })).toContain('git URL ""');
  });

  it("keeps a URL's credentials out of the message", () => {
    const message = refusal(git({ url: 'https://me:s3/cr@t@git.example.com/x.git' }));
    expect(message).toContain('"https://***@git.example.com/x.git"');
  });
});

describe('a request that cannot run', () => {
  const url = { name: 'url', value: CATALOG };

  it.each([
    [{ timeouts: { tasks: '1d' } }, 'spec.timeouts.tasks is "1d"'],
    [{ timeouts: { pipeline: '' } }, 'spec.timeouts.pipeline is ""'],
    [{ pipeline: { pipelineRef: { resolver: 'git', params: [url, url] } } }, 'given twice'],
    [{ pipeline: pipeline('cluster', { name: 'a', namespace: 'b' }) }, '"namespace" itself'],
    [{ pipeline: pipeline('cluster', { name: 'a', kind: 'task' }) }, '"kind" itself'],
    [{ pipeline: pipeline('', {}) }, 'resolver is empty'],
    [git({}, { timeouts: { finally: '1d' } }), 'spec.pipeline.timeouts.finally is "1d"'],
    [
      { ...git({}, { timeouts: { tasks: '1h' } }), timeouts: { tasks: '2h' } },
      'timeouts.tasks differs',
    ],
    [
      { ...git({}, { serviceAccountName: 'root' }), serviceAccount: 'signer' },
      'serviceAccountName differs',
    ],
    [{ ...git({}, { params: [url] }), params: { url: FORK } }, 'gives "url" a second value'],
    [git({}, { params: [url, { name: 'url', value: FORK }] }), 'gives "url" a second value'],
    [{ pipeline: {} }, 'spec.pipeline.pipelineRef'],
  ])('is refused with the cause: %j', (spec, cause) => {
    expect(refusal(spec)).toContain(cause);
  });

  it('is refused when it is a copy of one that had a run, and not for its own claim', () => {
    const refusalAs = (uid) => refusalOf(aRequest({ uid, ...claiming('run') }), aConfig(), limits);
    expect(refusalAs('restored')).toContain('a copy of a request');
    expect(refusalAs('request-uid')).toBeUndefined();
  });

  it('is refused when it has no spec', () => {
    expect(refusalOf({ ...aRequest(), spec: undefined }, aConfig(), limits)).toContain('no spec');
  });
});

describe('the lists', () => {
  const tight = {
    revisions: ['main', 'refs/tags/v*'],
    serviceAccounts: ['signer'],
    urlParams: ['toolsUrl'],
    revisionParams: ['toolsRevision'],
  };
  const check = (spec, lists = tight) => refusal({ serviceAccount: 'signer', ...spec }, lists);

  it.each([
    {},
    git({}),
    git({ revision: 'refs/tags/v1.2.3' }),
    { params: { taskGitUrl: CATALOG, taskGitRevision: 'main', other: FORK } },
    { ...git({}, { serviceAccountName: 'signer' }), serviceAccount: undefined },
    { ...git({}, { timeouts: { tasks: '60m' } }), timeouts: { tasks: '1h' } },
  ])('permit %j', (spec) => {
    expect(check(spec)).toBeUndefined();
  });

  it.each([
    [{ pipeline: pipeline('http', { url: FORK }) }, 'resolver "http"'],
    [git({ url: FORK }), 'git URL'],
    [git({ revision: 'refs/pull/1/head' }), 'revision "refs/pull/1/head"'],
    [git({ revision: 'main2' }), 'revision "main2"'],
    [git({ revision: 'refs/tags/v/../../pull/1/head' }), 'git revision'],
    [git({ revision: 'refs/tags/v$(params.x)' }), 'git revision'],
    [git({ revision: '' }), 'revision ""'],
    [{ serviceAccount: 'root' }, 'service account "root"'],
    [{ serviceAccount: undefined }, 'service account "default"'],
    [{ ...git({}, { serviceAccountName: 'root' }), serviceAccount: undefined }, 'account "root"'],
    [{ params: { taskGitUrl: FORK } }, 'parameter taskGitUrl'],
    [{ params: { taskGitRevision: 'refs/pull/1/head' } }, 'parameter taskGitRevision'],
    [git({}, { params: [{ name: 'taskGitUrl', value: FORK }] }), 'parameter taskGitUrl'],
    [{ params: { toolsUrl: FORK } }, 'parameter toolsUrl'],
    [{ params: { toolsRevision: 'wip' } }, 'parameter toolsRevision'],
  ])('refuse %j, until * opens them', (spec, cause) => {
    expect(check(spec)).toContain(cause);
    const open = { urls: ['*'], resolvers: ['*'], revisions: ['*'], serviceAccounts: ['*'] };
    expect(check(spec, { ...tight, ...open })).toBeUndefined();
  });

  it.each([
    [{ urls: [] }, /^The git URL .* None is yet: .* spec.allowedGitResolverURLs/],
    [{ revisions: [] }, /^The git revision "main" .* None is yet: .* allowedRevisions/],
    [{ revisions: ['refs/tags/v*'] }, /^The git revision "main" is not permitted/],
    [{ urls: ['https://git.example.com/*'] }, /^The git URL/],
  ])('%j allow nothing more than they say', (lists, cause) => {
    expect(refusal(git({}), lists)).toMatch(cause);
  });
});
