import type { RequestSample } from '@keelson/kube';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

export interface ProcessMetrics {
  readonly registry: Registry;
  readonly recordRequest: (sample: RequestSample) => void;
  readonly recordLeading: (lease: string, leading: boolean) => void;
}

export function processMetrics(): ProcessMetrics {
  const registry = new Registry();
  const registers = [registry];
  // The default samples the event loop every 10 ms, which is most of an idle process's CPU.
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 1000 });
  const requests = new Counter({
    name: 'rest_client_requests_total',
    help: 'Requests to API servers',
    labelNames: ['code', 'method', 'host'],
    registers,
  });
  const requestTime = new Histogram({
    name: 'rest_client_request_duration_seconds',
    help: 'Time until an API server answered',
    labelNames: ['verb', 'host'],
    buckets: [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60],
    registers,
  });
  const leader = new Gauge({
    name: 'leader_election_master_status',
    help: '1 while this replica holds the Lease, and 0 while it stands by',
    labelNames: ['name'],
    registers,
  });
  return {
    registry,
    recordRequest({ code = '<error>', method, host, seconds }) {
      requests.inc({ code, method, host });
      requestTime.observe({ verb: method, host }, seconds);
    },
    recordLeading: (name, leading) => leader.set({ name }, Number(leading)),
  };
}
