import type { FleetView } from '@keelson/bus';
import { type Filter, matches } from './filter.ts';
import { type Row, rowOf } from './row.ts';

export interface StatusRow extends Row {
  /** Its service has gone quiet, so the rest is only what it last said. */
  readonly stale: boolean;
}

const urgency: Row['health'][] = ['Failing', 'Stale', 'Unknown', 'Progressing', 'Ready'];

/** A request is a job, not a part of the fleet: a failed one stays failed for as long as it is kept. */
function isRequest({ kind }: Row): boolean {
  return kind === 'InternalRequest';
}

function serviceRows(fleet: FleetView): StatusRow[] {
  return fleet.services().map(({ time, cluster, service, heartbeat: { version, instance } }) => {
    const stale = !fleet.isAlive({ cluster, service });
    return {
      time: time.toISOString(),
      cluster,
      service,
      kind: 'Service',
      namespace: '',
      name: service,
      ready: !stale,
      health: stale ? 'Stale' : 'Ready',
      reason: stale ? 'ServiceQuiet' : 'Ready',
      message: stale
        ? `No heartbeat since ${time.toISOString()}`
        : `Version ${version} on ${instance}`,
      details: { version, instance },
      stale,
    };
  });
}

function resourceRows(fleet: FleetView): StatusRow[] {
  return fleet.resources().map((event) => {
    const row = rowOf(event);
    return fleet.isAlive(row)
      ? { ...row, stale: false }
      : { ...row, ready: false, health: 'Stale', stale: true };
  });
}

/** Every service and resource that the filter lets through, problems first and requests last. */
export function report(fleet: FleetView, filter: Filter): StatusRow[] {
  return [...serviceRows(fleet), ...resourceRows(fleet)]
    .filter((row) => matches(filter, row))
    .map((row) => {
      const { health, cluster, kind, namespace, name } = row;
      const rank = [
        Number(isRequest(row)),
        urgency.indexOf(health),
        cluster,
        kind,
        namespace,
        name,
      ];
      return { row, rank: rank.join(' ') };
    })
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ row }) => row);
}

/** Requests count only when they were asked for. Finding nothing is not success. */
export function exitCodeOf(shown: readonly Row[], { kind, name }: Filter): number {
  const countsRequests = kind !== undefined || name !== undefined || shown.every(isRequest);
  const rows = shown.filter((row) => countsRequests || !isRequest(row));
  if (rows.length === 0) return 2;
  if (rows.some(({ health }) => health !== 'Ready' && health !== 'Progressing')) return 2;
  return rows.every(({ ready }) => ready) ? 0 : 3;
}
