import { builtService } from '@keelson/sandbox';
import { messageOf } from '@keelson/servers';
import { type Sandbox, type SandboxOptions, startSandbox } from '@keelson/testing';
import type { Figure } from './figure.ts';

export interface Settings {
  /** Multiplies every count and duration. The targets are for 1. */
  readonly scale: number;
  readonly repeats: number;
  /** Runs in place of the internalrequest-controller. */
  readonly program?: string | undefined;
  readonly progress: (line: string) => void;
}

export type Benchmark = (settings: Settings) => Promise<Figure[]>;

export function scaled(count: number, { scale }: Settings): number {
  return Math.max(1, Math.round(count * scale));
}

export function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
}

export function counted(count: number): string {
  return count.toLocaleString('en');
}

/** The built app under its chart. With a Lease, each restart would only add a wait. */
export function built(service: string): {
  chart: string;
  bundle: string;
  values: Record<string, unknown>;
} {
  return { ...builtService(service), values: { leaderElection: { enabled: false } } };
}

/** Runs `measure` and stops the sandbox. A failure carries the services' last log lines. */
export async function measureIn<T>(sandbox: Sandbox, measure: () => Promise<T>): Promise<T> {
  try {
    return await measure();
  } catch (cause) {
    throw new Error(`${messageOf(cause)}\n${sandbox.logs(10)}`, { cause });
  } finally {
    await sandbox.stop();
  }
}

export async function withSandbox<Name extends string, T>(
  options: SandboxOptions<Name>,
  measure: (sandbox: Sandbox<Name>) => Promise<T>,
): Promise<T> {
  const sandbox = await startSandbox({ audit: false, ...options });
  return measureIn(sandbox, () => measure(sandbox));
}
