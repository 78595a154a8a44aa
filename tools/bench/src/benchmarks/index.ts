import { atRest } from './at-rest.ts';
import { bundleFanOut } from './bundle-fan-out.ts';
import { bundleMemory } from './bundle-memory.ts';
import { churn } from './churn.ts';
import { firstSync } from './first-sync.ts';
import { listenerEdit } from './listener-edit.ts';
import { packing } from './packing.ts';
import { podFailure } from './pod-failure.ts';
import { requestBurst } from './request-burst.ts';
import { requestLatency } from './request-latency.ts';
import { requestMemory } from './request-memory.ts';
import { takeover } from './takeover.ts';

/** In the order of the report. */
export const benchmarks = {
  'request-burst': requestBurst,
  'request-latency': requestLatency,
  'request-memory': requestMemory,
  'listener-edit': listenerEdit,
  'first-sync': firstSync,
  'bundle-fan-out': bundleFanOut,
  'bundle-memory': bundleMemory,
  packing,
  'pod-failure': podFailure,
  takeover,
  'at-rest': atRest,
  churn,
};

export type BenchmarkName = keyof typeof benchmarks;

export const benchmarkNames = Object.keys(benchmarks) as BenchmarkName[];
