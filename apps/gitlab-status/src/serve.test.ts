import { expect, it } from 'vitest';
import { checkGitLab } from './serve.ts';

it.each([
  ['watched', 'NotFound', ['watched']],
  ['other', 'NotWatched', []],
])('a gate in the namespace %j gets %s, after reads in %j', async (namespace, reason, expected) => {
  const reads = [];
  const service = {
    cluster: { loader: { live: { get: async (_, ref) => void reads.push(ref.namespace) } } },
    watches: (name) => name === 'watched',
  };
  const readiness = await checkGitLab(service, { name: 'gitlab' }, { namespace });
  expect(readiness).toMatchObject({ passed: false, reason });
  expect(reads).toEqual(expected);
});
