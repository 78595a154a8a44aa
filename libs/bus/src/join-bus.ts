import type { Operator } from '@keelson/operator';
import { untilAborted } from '@keelson/tasks';
import type { Bus } from './bus.ts';
import type { BusOptions } from './connection/options.ts';
import { NatsBus } from './nats-bus.ts';
import { noBus } from './no-bus.ts';

/**
 * Puts an operator on the bus for as long as it runs. It never waits for NATS, and throws only on
 * flags that cannot work. Without `--nats-url` the operator works alone.
 */
export function joinBus(operator: Operator, flags: BusOptions): Bus {
  if (!flags.natsUrl) return noBus(operator.name);
  const bus = new NatsBus(flags, {
    service: operator.name,
    version: operator.version,
    log: operator.logger,
    registry: operator.registry,
    whileLeading: (job) => operator.whileLeading(job),
    whileRunning: (job) => operator.whileRunning(job),
  });
  operator.whileRunning(async (signal) => {
    await untilAborted(signal);
    await bus.close();
  });
  return bus;
}
