import { expect, it } from 'vitest';
import { unknownChecks } from '../probe/answer.ts';
import { deployment, outline, release, statefulSet, statusOf } from './release.fixture.ts';

const blind = unknownChecks('404');
const withMinio = statusOf(release({ minio: deployment('minio') }));

it.each([
  ['ObjectStorage', deployment('minio'), undefined, { Ready: 'False ObjectStorageNotResponding' }],
  ['Database', statefulSet('postgresql'), blind, { Ready: 'False DatabaseNotResponding' }],
  ['GitalyRouter', statefulSet('praefect'), blind, { GitalyReady: 'False GitalyNotResponding' }],
  [
    'ContainerRegistry',
    deployment('registry'),
    undefined,
    { Ready: 'True Serving', Degraded: 'True OptionalComponentDown' },
  ],
])('a deleted %s stays a fault until it is back', (name, part, checks, expected) => {
  const gone = statusOf(release(), { checks, status: statusOf(release({ part })) });
  expect(outline(gone)).toMatchObject({ ...expected, [name]: 'Removed' });
  expect(statusOf(release(), { checks, status: gone })).toEqual(gone);
  expect(outline(statusOf(release({ part }), { status: gone }))[name]).toBe('running');
});

it.each([
  [
    'the spec ignores it',
    release(),
    { status: withMinio, spec: { components: { ignored: ['ObjectStorage'] } } },
  ],
  [
    'an upgrade drops it',
    release({ webservice: deployment('webservice', { tag: 'v18.10.0', podTags: ['v18.9.1'] }) }),
    { status: withMinio },
  ],
  ['the status was about another release', release(), { status: { ...withMinio, release: 'old' } }],
  [
    "GitLab's check of it passes",
    release(),
    { status: statusOf(release({ redis: statefulSet('redis') })) },
  ],
  [
    'it was only ever required',
    release(),
    { status: statusOf(release(), { spec: { components: { required: ['Pages'] } } }) },
  ],
])('a component has left on purpose when %s', (_, objects, options) => {
  const { componentStatuses } = statusOf(objects, options);
  expect(componentStatuses.map(({ name }) => name)).toEqual([
    'ApplicationServer',
    'JobProcessor',
    'Gitaly',
  ]);
});

it('reads a status from version 0.1.0, which names no release', () => {
  const { release: _, ...status } = withMinio;
  expect(statusOf(release({ minio: deployment('minio') }), { status, now: new Date() })).toEqual(
    withMinio,
  );
});
