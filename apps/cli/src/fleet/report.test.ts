import { expect, it } from 'vitest';
import { exitCodeOf, report, withoutEndedRequests } from './report.ts';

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
  return {
    services: () => [],
    resources: () => resources,
    isAlive: () => true,
    isCurrent: () => true,
    missing: () => 0,
  };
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

it.each([
  [{}, ['a', 'new']],
  [{ kind: ['internalrequest'] }, ['old', 'new', 'done']],
  [{ namespace: ['internalrequest'] }, ['old', 'new', 'done']],
])(
  'leaves ended requests out of the table unless they are asked for, given %j',
  (filter, names) => {
    const rows = report(
      fleetOf('GitLab/a Ready', ...requests, 'InternalRequest/done Ready'),
      filter,
    );
    expect(withoutEndedRequests(rows, filter).map(({ name }) => name)).toEqual(names);
  },
);

it.each([
  ['edge-1', 0, ['Failing'], 2],
  ['EDGE-2', 0, ['Ready'], 0],
  ['edge-3', 0, [], 2],
  ['edge-3', 7, ['Unknown'], 2],
])(
  "shows a hub's bundle as it stands on %s, with %i clusters omitted",
  (cluster, clustersOmitted, healths, code) => {
    const fleet = fleetOf('WorkBundle/shop Progressing');
    const clusters = [
      { name: 'edge-1', health: 'Failing', reason: 'HookFailed', message: '' },
      { name: 'edge-2', health: 'Ready', reason: 'Ready', message: '' },
    ];
    Object.assign(fleet.resources()[0].state, { clusters, clustersOmitted });
    const filter = { cluster: [cluster] };
    const rows = report(fleet, filter);
    expect(rows).toMatchObject(
      healths.map((health) => ({ health, name: 'shop', reportedBy: 'hub' })),
    );
    expect(exitCodeOf(rows, filter)).toBe(code);
    expect(report({ ...fleet, isCurrent: () => false }, filter).every(({ stale }) => stale)).toBe(
      true,
    );
  },
);

it('fails while a service has lost state, though the filter asks for resources alone', () => {
  const service = { time: new Date(0), cluster: 'hub', service: 'any', heartbeat: {} };
  const fleet = { ...fleetOf('GitLab/a Ready'), services: () => [service], missing: () => 1 };
  const filter = { kind: ['GitLab'] };
  const rows = report(fleet, filter);
  expect(rows.map(({ reason }) => reason)).toEqual(['StateMissing', 'Ready']);
  expect(exitCodeOf(rows, filter)).toBe(2);
});
