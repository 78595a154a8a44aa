import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { eventually } from '@keelson/servers';

/** Linux counts CPU time in hundredths of a second. */
const TICK_MS = 10;
const IDLE_WINDOW_MS = 500;

function proc(pid: number, file: string): string {
  if (process.platform !== 'linux') throw new Error('This benchmark reads /proc: run it on Linux.');
  return readFileSync(`/proc/${pid}/${file}`, 'utf8');
}

/** User and system time of all threads so far. */
export function cpuMs(pid: number): number {
  const stat = proc(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return (Number(fields[11]) + Number(fields[12])) * TICK_MS;
}

/** Resident memory, now and at its highest. */
export function memoryMiB(pid: number): { now: number; peak: number } {
  const status = proc(pid, 'status');
  const field = (name: string): number =>
    Number(new RegExp(`^${name}:\\s*(\\d+) kB`, 'm').exec(status)?.[1]) / 1024;
  return { now: field('VmRSS'), peak: field('VmHWM') };
}

/** Waits until a process has finished what it was doing, such as its first pass. */
export async function untilIdle(pid: number): Promise<void> {
  const isIdle = async (): Promise<boolean> => {
    const before = cpuMs(pid);
    await delay(IDLE_WINDOW_MS);
    return cpuMs(pid) - before <= TICK_MS;
  };
  await eventually(`process ${pid} is idle`, isIdle, { timeoutMs: 600_000 });
}

export interface Cost {
  readonly ms: number;
  /** CPU time of the API servers, etcd and Kubernetes' own controllers. */
  readonly serversMs: number;
  /** CPU time of everything else: the service or its floor, the load and the observers. */
  readonly clientsMs: number;
}

function family(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => proc(pid, `task/${thread}/children`).match(/\d+/g) ?? [],
  );
  return [pid, ...children.map(Number).flatMap(family)];
}

/** Adds to a measured time what this process and all that it has started spent on it. */
export async function costOf(measureMs: () => Promise<number>): Promise<Cost> {
  const processes = family(process.pid).map((pid) => ({
    pid,
    isServer: /^(kube-|etcd)/.test(proc(pid, 'comm')),
    beforeMs: cpuMs(pid),
  }));
  const ms = await measureMs();
  const spentBy = (servers: boolean): number =>
    processes
      .filter(({ isServer }) => isServer === servers)
      .reduce((sum, { pid, beforeMs }) => sum + cpuMs(pid) - beforeMs, 0);
  return { ms, serversMs: spentBy(true), clientsMs: spentBy(false) };
}
