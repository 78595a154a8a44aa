import { expect, it } from 'vitest';
import { tlsCondition } from './tls.ts';

const known = (health) => ({ status: 'Known', state: { health, reason: 'Why', message: '' } });

it.each([
  [known('Ready'), 'True'],
  [known('Progressing'), 'False'],
  [known('Unknown'), 'Unknown'],
  [{ status: 'Absent' }, 'False'],
  [{ status: 'Unknown', reason: 'StateNotCurrent', message: '' }, 'Unknown'],
])('TLSReady for %j is %s', (observation, status) => {
  expect(tlsCondition({ namespace: 'a', name: 'b' }, observation).status).toBe(status);
});
