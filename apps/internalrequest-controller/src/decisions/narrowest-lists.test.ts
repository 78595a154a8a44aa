import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { aConfig, aRequest, CATALOG, pipeline } from '../objects.fixture.ts';
import { refusalOf } from './admission.ts';
import { NarrowestLists, wasAdmitted } from './narrowest-lists.ts';

const gitParams = { urlParams: ['toolsUrl'], revisionParams: [] };

function gather(requests) {
  const found = new NarrowestLists(gitParams);
  for (const request of requests) found.add(request);
  return found;
}

it('allows every request that it was shown, and has no entry to spare', () => {
  const url = fc.constantFrom(CATALOG, 'git@example.com:a/b.git', 'ssh://git@example.com:22/c');
  const revision = fc.constantFrom('main', 'refs/tags/v1.2', '0a1b2c');
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const request = fc
    .tuple(
      fc.constantFrom('a', 'b'),
      fc.constantFrom('git', 'git', 'cluster'),
      fc.record({ url, revision }, { requiredKeys: ['url'] }),
      some({
        serviceAccount: fc.constantFrom('signer', 'default'),
        params: some({ taskGitUrl: url, taskGitRevision: revision, toolsUrl: url, other: url }),
      }),
    )
    .map(([namespace, resolver, source, spec]) =>
      aRequest({ namespace, spec: { pipeline: pipeline(resolver, source), ...spec } }),
    );

  fc.assert(
    fc.property(fc.array(request, { minLength: 1, maxLength: 5 }), (requests) => {
      const allowAll = ({ namespaces, urls, ...limits }) => {
        const config = aConfig({ allowList: namespaces, allowedGitResolverURLs: urls });
        return requests.every((each) => !refusalOf(each, config, { ...limits, ...gitParams }));
      };
      const lists = gather(requests).lists();
      expect(allowAll(lists)).toBe(true);
      for (const [name, entries] of Object.entries(lists)) {
        for (const entry of entries) {
          expect(allowAll({ ...lists, [name]: entries.filter((it) => it !== entry) })).toBe(false);
        }
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

it.each([
  [{ params: { taskGitRevision: '*' } }, 'more than that value'],
  [{ params: { taskGitRevision: 'v*' } }, 'more than that value'],
  [{ params: { taskGitRevision: 'main,wip' } }, 'more than that value'],
  [{ params: { taskGitRevision: 'main\n--allowed-resolver=http' } }, 'more than that value'],
  [{ params: { taskGitUrl: '$(params.other)' } }, 'more than that value'],
  [{ params: { taskGitUrl: 'https://hunter2@example.com/a' } }, 'holds credentials'],
  [{ params: { taskGitUrl: 'ssh://me:hunter2@example.com/a' } }, 'holds credentials'],
  [{ pipeline: pipeline('git', { repo: 'catalog' }) }, 'git URL is empty'],
  [{ timeouts: { pipeline: '1d' } }, 'not a duration'],
])('leaves out, by name, a request with %j', (spec, cause) => {
  const found = gather([aRequest({ spec })]);
  expect(found.leftOut).toEqual([expect.stringMatching(`^tenant/sign: .*${cause}`)]);
  expect(found.leftOut[0]).not.toContain('hunter2');
  expect(Object.values(found.lists()).flat()).toEqual([]);
});

it('counts as admitted only what was given a run', () => {
  const phases = [undefined, 'Rejected', 'Running', 'Succeeded', 'Failed'];
  expect(phases.filter((phase) => wasAdmitted(aRequest({ phase })))).toEqual(phases.slice(2));
});
