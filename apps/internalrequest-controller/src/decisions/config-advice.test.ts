import { expect, it } from 'vitest';
import { aConfig, limits } from '../objects.fixture.ts';
import { adviceOn } from './config-advice.ts';

const noUrls = aConfig({ allowedGitResolverURLs: undefined });

it.each([
  ['a sound config', [aConfig()], limits, []],
  ['a misspelt name', [aConfig({}, 'cofnig')], limits, [/no .* "config"/, /"cofnig" is ignored/]],
  ['an empty allow list', [aConfig({ allowList: [] })], limits, [/allow list is empty/]],
  ['a * for namespaces', [aConfig({ allowList: ['*'] })], limits, [/matches no namespace/]],
  ['no URL', [noUrls], limits, [/fill spec.allowedGitResolverURLs\. /]],
  ['no URL or revision', [noUrls], { ...limits, revisions: [] }, [/URLs and --allowed-revision/]],
])('advises on %s', (_, configs, limits, patterns) => {
  expect(adviceOn(configs, limits)).toEqual(patterns.map((it) => expect.stringMatching(it)));
});
