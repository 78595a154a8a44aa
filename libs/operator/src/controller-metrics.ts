import type { Outcome } from '@keelson/tasks';
import { Counter, exponentialBuckets, Histogram, type Registry } from 'prom-client';
import { type GaugeSample, scrapedGauge } from './scraped-gauge.ts';
import { PRIORITY, type Priority } from './work-queue.ts';

const RESULTS = ['success', 'error', 'requeue', 'requeue_after'] as const;
const FAULTS = ['error', 'terminal', 'panic', 'timeout'] as const;

export type Result = (typeof RESULTS)[number];
export type Fault = (typeof FAULTS)[number];

/** What a controller shows when it is scraped. */
export interface ControllerGauges {
  readonly maxWorkers: number;
  readonly depth: (priority: Priority) => number;
  /** For how long each running pass has run. */
  readonly runningSeconds: () => number[];
}

export interface ControllerRecorder {
  added(): void;
  retried(): void;
  started(waitedSeconds: number): void;
  readonly stepEnded: (step: string, outcome: Outcome, seconds: number) => void;
  faulted(fault: Fault): void;
  ended(result: Result, seconds: number): void;
}

const PASS_BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];
const STEP_BUCKETS = [0.001, 0.01, 0.1, 1, 10];
const QUEUE_BUCKETS = exponentialBuckets(1, 10, 12).map((bound) => bound / 1e8);

/** controller-runtime's names and labels, so that dashboards made for it work unchanged. */
export function controllerMetrics(
  registry: Registry,
): (controller: string, gauges: ControllerGauges) => ControllerRecorder {
  const registers = [registry];
  const controllers = new Map<string, ControllerGauges>();
  const labelsOf = (name: string, more: string[]): string[] => [
    ...(name.startsWith('workqueue_') ? ['name'] : []),
    'controller',
    ...more,
  ];
  const counter = (name: string, help: string, ...more: string[]): Counter =>
    new Counter({ name, help, labelNames: labelsOf(name, more), registers });
  const histogram = (name: string, help: string, buckets: number[], ...more: string[]): Histogram =>
    new Histogram({ name, help, buckets, labelNames: labelsOf(name, more), registers });
  const gauge = (name: string, help: string, read: (gauges: ControllerGauges) => number): void => {
    const labelNames = labelsOf(name, []);
    scrapedGauge(registry, name, help, labelNames, () =>
      [...controllers].map(([controller, gauges]) => [
        Object.fromEntries(labelNames.map((label) => [label, controller])),
        read(gauges),
      ]),
    );
  };

  gauge('controller_runtime_max_concurrent_reconciles', 'Passes allowed', (c) => c.maxWorkers);
  gauge('controller_runtime_active_workers', 'Passes running', (c) => c.runningSeconds().length);
  gauge('workqueue_unfinished_work_seconds', 'Time spent so far by running passes', (c) =>
    c.runningSeconds().reduce((sum, seconds) => sum + seconds, 0),
  );
  gauge('workqueue_longest_running_processor_seconds', 'Age of the oldest running pass', (c) =>
    Math.max(0, ...c.runningSeconds()),
  );
  scrapedGauge(
    registry,
    'workqueue_depth',
    'Keys that are due and waiting for a worker',
    ['name', 'controller', 'priority'],
    () =>
      [...controllers].flatMap(([controller, { depth }]) =>
        Object.values(PRIORITY).map((priority): GaugeSample => [
          { name: controller, controller, priority },
          depth(priority),
        ]),
      ),
  );
  const passes = counter('controller_runtime_reconcile_total', 'Passes by result', 'result');
  const faults: Record<Fault, Counter> = {
    error: counter('controller_runtime_reconcile_errors_total', 'Passes that failed'),
    terminal: counter('controller_runtime_terminal_reconcile_errors_total', 'Failures not retried'),
    panic: counter('controller_runtime_reconcile_panics_total', 'Failures caused by a bug'),
    timeout: counter('controller_runtime_reconcile_timeouts_total', 'Passes that ran out of time'),
  };
  const adds = counter('workqueue_adds_total', 'Keys added');
  const retries = counter('workqueue_retries_total', 'Keys added again after a pass');
  const passTime = histogram(
    'controller_runtime_reconcile_time_seconds',
    'Time per pass',
    PASS_BUCKETS,
  );
  const waitTime = histogram(
    'workqueue_queue_duration_seconds',
    'Wait for a worker',
    QUEUE_BUCKETS,
  );
  const workTime = histogram('workqueue_work_duration_seconds', 'Time per key', QUEUE_BUCKETS);
  const stepTime = histogram(
    'keelson_step_duration_seconds',
    'Time per step',
    STEP_BUCKETS,
    'step',
    'outcome',
  );

  return (controller, gauges) => {
    const [own, queue] = [{ controller }, { name: controller, controller }];
    controllers.set(controller, gauges);
    for (const result of RESULTS) passes.inc({ controller, result }, 0);
    for (const fault of FAULTS) faults[fault].inc(own, 0);
    for (const count of [adds, retries]) count.inc(queue, 0);
    for (const times of [waitTime, workTime]) times.zero(queue);
    passTime.zero(own);
    return {
      added: () => adds.inc(queue),
      retried: () => retries.inc(queue),
      started: (waitedSeconds) => waitTime.observe(queue, waitedSeconds),
      stepEnded: (step, { kind }, seconds) =>
        stepTime.observe({ controller, step, outcome: kind }, seconds),
      faulted: (fault) => faults[fault].inc(own),
      ended(result, seconds) {
        passes.inc({ controller, result });
        passTime.observe(own, seconds);
        workTime.observe(queue, seconds);
      },
    };
  };
}
