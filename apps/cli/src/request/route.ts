import type { PipelineProgress, PipelineSpec } from '@keelson/bus';

/** What to run, whichever way it is asked for. */
export interface Order {
  readonly namespace?: string | undefined;
  readonly spec: PipelineSpec;
  readonly labels: Readonly<Record<string, string>>;
  /** Orders with the same key are the same run. */
  readonly key: string;
}

export interface Progress extends Omit<PipelineProgress, 'phase'> {
  readonly namespace: string;
  readonly phase: PipelineProgress['phase'] | 'Waiting';
}

/** A way to the controller. */
export interface Route {
  /** Makes the request unless it is `started` or exists, and says how it stands. */
  poll(started: boolean, signal: AbortSignal): Promise<Progress>;
  /** Whether a failed poll may work the next time. */
  isTransient(error: unknown): boolean;
  /** Whether a failed poll may have made the request all the same. */
  mayHaveCreated(error: unknown): boolean;
  close(): Promise<void> | void;
}
