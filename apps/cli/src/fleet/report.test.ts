import { expect, it } from 'vitest';
import { exitCodeOf, report } from './report.ts';

/** A fleet of live services, from `Kind/name Health` lines. */
function fleetOf(...lines) {
  const resources = lines.map((line) => {
    const [kind, name, health] = line.split(/[/ ]/);
    return {
      time: new Date(0),
      resource: { cluster: 'hub', kind, namespace: kind.toLowerCase(), name },
      state: { service: 'any', health, reason: health, message: '', details: {} },
    };
  });
  return { services: () => [], resources: () => resources, isAlive: () => true };
}

const requests = ['InternalRequest/old Failing', 'InternalRequest/new Progressing'];

it.each([
  [0, 'GitLab/a Ready', {}],
  [0, 'GitLab/a Ready', { cluster: ['hub'] }],
  [3, 'GitLab/a Progressing', {}],
  [2, 'WorkBundle/a Failing', {}],
  [2, 'GitLab/a Ready', { kind: ['gitlab', 'internalrequest'] }],
  [3, 'GitLab/a Ready', { name: ['a', 'new'] }],
  [2, 'GitLab/a Ready', { namespace: ['internalrequest'] }],
])('exits with %i for %s beside a failed and a running request, given %j', (code, row, filter) => {
  expect(exitCodeOf(report(fleetOf(row, ...requests), filter), filter)).toBe(code);
});

it('lists requests last, so that old failures push no current problem off the screen', () => {
  const rows = report(fleetOf(...requests, 'GitLab/a Ready', 'WorkBundle/b Failing'), {});
  expect(rows.map(({ name }) => name)).toEqual(['b', 'a', 'old', 'new']);
});
