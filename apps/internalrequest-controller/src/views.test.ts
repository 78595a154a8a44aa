import { expect, it } from 'vitest';
import { aRequest, claiming } from './objects.fixture.ts';
import { viewsIn } from './views.ts';

const { transform } = viewsIn('service').requests;
const large = 'x'.repeat(100_000);

it.each([
  ['parameters', { spec: { params: { large } } }],
  [
    'annotations',
    {
      annotations: {
        'kubectl.kubernetes.io/last-applied-configuration': large,
        'keelson.dev/other': large,
      },
    },
  ],
  [
    'labels',
    { labels: Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`l${n}`, 'v'])) },
  ],
  ['results', { phase: 'Succeeded', status: { results: { large } } }],
])('the cache holds little of a request with large %s', (_, given) => {
  expect(JSON.stringify(transform(aRequest(given))).length).toBeLessThan(1000);
});

it('the cache holds all that is needed to run a small request', () => {
  const request = aRequest({ labels: { team: 'a' }, ...claiming('run-uid') });
  expect(transform(request)).toMatchObject(request);
});
