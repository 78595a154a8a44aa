import { Counter, Gauge, type Registry } from 'prom-client';

export interface BusMetrics {
  readonly announced: Counter;
  readonly ignored: Counter;
  readonly calls: Counter<'method' | 'result'>;
}

export function busMetrics(registry: Registry, isConnected: () => boolean): BusMetrics {
  const registers = [registry];
  new Gauge({
    name: 'keelson_bus_connected',
    help: '1 while there is a connection to NATS.',
    registers,
    collect() {
      this.set(Number(isConnected()));
    },
  });
  return {
    announced: new Counter({
      name: 'keelson_bus_announcements_total',
      help: 'State messages that the stream has stored.',
      registers,
    }),
    ignored: new Counter({
      name: 'keelson_bus_ignored_messages_total',
      help: 'Messages that could not be read, and calls with a wrong reply subject.',
      registers,
    }),
    calls: new Counter({
      name: 'keelson_bus_calls_total',
      help: 'Calls made to other services.',
      labelNames: ['method', 'result'],
      registers,
    }),
  };
}
