import { describe, expect, it } from 'vitest';
import { aConfig, aRequest, CATALOG, noLimits, pipeline } from '../objects.fixture.ts';
import { refusalOf } from './admission.ts';

const FORK = 'https://git.example.com/fork.git';
const listed = aConfig({ allowedGitResolverURLs: [CATALOG] });
const refusal = (spec, config = listed, limits = {}) =>
  refusalOf(aRequest({ spec }), config, { ...noLimits, ...limits });
const git = (params) => ({ pipeline: pipeline('git', { url: CATALOG, ...params }) });

describe('the config', () => {
  it.each([
    ['is missing', undefined],
    ['has no spec', { ...aConfig(), spec: undefined }],
    ['has an empty list', aConfig({ allowList: [] })],
    ['lists only look-alikes', aConfig({ allowList: ['tenant-2', 'Tenant', '*'] })],
  ])('refuses a namespace when it %s', (_, config) => {
    expect(refusalOf(aRequest(), config, noLimits)).toContain('namespace "tenant" is not in');
  });

  it('permits every URL when it lists none', () => {
    expect(refusal(git({ url: FORK }), aConfig())).toBeUndefined();
  });

  it.each([FORK, `${CATALOG}/`, ''])('refuses the URL %j, and names those it permits', (url) => {
    expect(refusal(git({ url }))).toBe(
      `The git URL "${url}" is not permitted. Use one of: "${CATALOG}".`,
    );
  });

  it('refuses a git resolver with no URL', () => {
    expect(refusal({ pipeline: pipeline('git', { repo: 'fork' }) })).toContain('git URL ""');
  });

  it('limits nothing else unless a flag does', () => {
    const spec = { serviceAccount: 'root', params: { taskGitUrl: FORK } };
    expect(refusal({ ...spec, ...git({ revision: 'refs/pull/1/head' }) })).toBeUndefined();
    expect(refusal({ pipeline: pipeline('http', { url: FORK }) })).toBeUndefined();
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
    [{ pipeline: {} }, 'spec.pipeline.pipelineRef'],
  ])('is refused with the cause: %j', (spec, cause) => {
    expect(refusal(spec)).toContain(cause);
  });

  it('is refused when it has no spec', () => {
    expect(refusalOf({ ...aRequest(), spec: undefined }, listed, noLimits)).toContain('no spec');
  });
});

describe('the flags', () => {
  const limits = {
    resolvers: ['git'],
    revisions: ['main', 'refs/tags/v*'],
    serviceAccounts: ['signer'],
    urlParams: ['taskGitUrl'],
    revisionParams: ['taskGitRevision'],
  };
  const check = (spec) => refusal({ serviceAccount: 'signer', ...spec }, listed, limits);

  it.each([
    {},
    git({ revision: 'refs/tags/v1.2.3' }),
    { params: { taskGitUrl: CATALOG, taskGitRevision: 'main', other: FORK } },
  ])('permit %j', (spec) => {
    expect(check(spec)).toBeUndefined();
  });

  it.each([
    [{ pipeline: pipeline('http', { url: FORK }) }, 'resolver "http"'],
    [git({ revision: 'refs/pull/1/head' }), 'revision "refs/pull/1/head"'],
    [git({ revision: 'main2' }), 'revision "main2"'],
    [git({ revision: 'refs/tags/v/../../pull/1/head' }), 'git revision'],
    [git({ revision: 'refs/tags/v$(params.x)' }), 'git revision'],
    [git({}), 'revision ""'],
    [{ serviceAccount: 'root' }, 'service account "root"'],
    [{ serviceAccount: undefined }, 'service account "default"'],
    [{ params: { taskGitUrl: FORK } }, 'parameter taskGitUrl'],
    [{ params: { taskGitRevision: 'refs/pull/1/head' } }, 'parameter taskGitRevision'],
  ])('refuse %j', (spec, cause) => {
    expect(check(spec)).toContain(cause);
  });
});
