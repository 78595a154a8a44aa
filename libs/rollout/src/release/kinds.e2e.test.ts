import { Servers } from '@keelson/servers';
import { expect, it, onTestFinished } from 'vitest';
import { kindsOf } from './kinds.ts';

it('knows the scope and the plural of every kind that the API server stores', async () => {
  const servers = await Servers.open();
  onTestFinished(() => servers.stop());
  const plane = await servers.controlPlane('hub');
  const table = await plane.kubectl(['api-resources', '--verbs=create,list', '--no-headers']);
  const served = table
    .trim()
    .split('\n')
    .map((line) => {
      const [plural, ...rest] = line.split(/\s+/);
      const [apiVersion, namespaced, kind] = rest.slice(-3);
      const group = apiVersion!.includes('/') ? apiVersion!.split('/')[0] : '';
      return { groupKind: `${group}/${kind}`, plural, namespaced: namespaced === 'true' };
    });

  const kinds = kindsOf([]);
  expect(served.length).toBeGreaterThan(40);
  expect(
    served.map(({ groupKind }) => ({
      groupKind,
      plural: kinds.pluralOf(groupKind),
      namespaced: kinds.isNamespaced(groupKind),
    })),
  ).toEqual(served);
});
