import { createTreeWithEmptyWorkspace } from '@nx/devkit/testing';
import { expect, it } from 'vitest';
import generateOperator from './operator.ts';

it.each([
  [{ name: 'Backup' }, 'use at most 40 lower-case letters'],
  [{ name: '../backup' }, 'use at most 40 lower-case letters'],
  [{ name: 'taken' }, 'already uses "taken"'],
  [{ name: 'config-map-controller' }, '"ConfigMap" cannot name the kind: pass --kind'],
  [{ name: 'backup', kind: 'my kind' }, 'pass --kind'],
  [{ name: 'backup', group: 'backups' }, 'pass --group'],
])('refuses %j, and writes nothing', async (options, message) => {
  const tree = createTreeWithEmptyWorkspace();
  tree.write('helm/taken/Chart.yaml', '');
  const before = tree.listChanges();
  await expect(generateOperator(tree, options)).rejects.toThrow(message);
  expect(tree.listChanges()).toEqual(before);
});
