import { expect, it } from 'vitest';
import { aConfig, CATALOG, noLimits } from '../objects.fixture.ts';
import { adviceOn } from './config-advice.ts';

const listed = aConfig({ allowedGitResolverURLs: [CATALOG] });
const tight = {
  ...noLimits,
  resolvers: ['git'],
  revisions: ['main'],
  serviceAccounts: ['signer'],
  urlParams: ['taskGitUrl'],
};

it.each([
  ['a sound config', [aConfig()], noLimits, []],
  ['a URL list with every limit', [listed], tight, []],
  ['a misspelt name', [aConfig({}, 'cofnig')], noLimits, [/no .* "config"/, /"cofnig" is ignored/]],
  ['an empty allow list', [aConfig({ allowList: [] })], noLimits, [/allow list is empty/]],
  ['a URL list alone', [listed], noLimits, [/-resolver.*-revision.*-url-param.*-service-account/]],
  ['one gap', [listed], { ...tight, revisions: [] }, [/can still run any revision[^;]*$/]],
  ['a URL parameter with no list', [aConfig()], tight, [/--git-url-param limits nothing/]],
])('advises on %s', (_, configs, limits, patterns) => {
  expect(adviceOn(configs, limits)).toEqual(patterns.map((it) => expect.stringMatching(it)));
});
