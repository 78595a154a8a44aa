import { expect, it } from 'vitest';
import { compareVersions, versionOf } from './version.ts';

const pod = (image, labels?) => ({
  metadata: { labels },
  spec: {
    containers: [
      { name: 'sidecar', image: 'proxy:v1.2.3' },
      { name: 'webservice', image },
    ],
  },
});

it.each([
  ['registry.gitlab.com/cng/gitlab-webservice-ee:v18.9.1', '18.9.1'],
  ['mirror:5000/webservice:18.9.1', '18.9.1'],
  ['webservice:v18.9.1-fips', '18.9.1'],
  ['webservice:v18.9.1-ubi@sha256:0123abcd', '18.9.1'],
  ['webservice:v18.10.0-rc42-ubi', '18.10.0-rc42'],
  ['webservice:v18.10.0-pre', '18.10.0-pre'],
  ['webservice:v18.10.0-preview', '18.10.0'],
  ['webservice:master', undefined],
  ['mirror:5000/webservice', undefined],
  ['webservice@sha256:0123abcd', undefined],
])('reads the version of %s as %s', (image, version) => {
  expect(versionOf(pod(image), 'webservice')).toBe(version);
});

it("falls back on the pod's label only when the tag is no version", () => {
  const labels = { 'app.kubernetes.io/version': 'v17.0.0' };
  expect(versionOf(pod('webservice:master', labels), 'webservice')).toBe('17.0.0');
  expect(versionOf(pod('webservice:v18.9.1', labels), 'webservice')).toBe('18.9.1');
});

it('orders versions by number', () => {
  const ordered = [
    '9.9.9',
    '16.9.1',
    '16.10.0-pre',
    '16.10.0-rc2',
    '16.10.0-rc10',
    '16.10.0',
    '16.10.10',
  ];
  expect(ordered.toReversed().sort(compareVersions)).toEqual(ordered);
});
