import { createHash } from 'node:crypto';
import { AppliedManifestWork, ManifestWork } from '@keelson/api-ocm';
import {
  isConditionTrue,
  jsonEqual,
  patchObject,
  setCondition,
  type Stored,
  updateStatus,
} from '@keelson/kube';
import type { SandboxCluster } from '../../../cluster.ts';
import type { Loop } from '../../../loop.ts';
import { reportAvailability } from '../registration.ts';
import { applyWork, type WorkStatus } from './apply-work.ts';
import { identityOf } from './configs.ts';
import { ManagedObjects } from './managed-objects.ts';
import { ObjectWatcher } from './object-watcher.ts';
import { pollStatus, stamped } from './poll-status.ts';
import { letGo, type Tracked } from './prune.ts';

export interface AgentOptions {
  /** Share the API server with other managed clusters, each under its own prefix of namespaces. */
  readonly shared?: boolean;
  /** Each change waits a random time up to this, so works have no order. Default 100. */
  readonly maxApplyDelayMs?: number;
  /** How long feedback trails an object. Default 300; the real agent takes up to 19 s. */
  readonly feedbackLagMs?: number;
}

type Work = Stored<ManifestWork>;

/** When a work is next due, in `Date.now()` time. */
interface Schedule {
  trigger?: unknown;
  applyAt: number;
  pollAt: number;
  failures: number;
}

const FINALIZER = 'cluster.open-cluster-management.io/manifest-work-cleanup';
const RESYNC_MS = 300_000;
const POLL_MS = 15_000;
const MAX_RETRY_MS = 2000;

/** A stand-in for OCM's work agent on one managed cluster. */
export class WorkAgent {
  readonly name: string;
  readonly cluster: SandboxCluster;
  readonly #hub: SandboxCluster;
  readonly #options: Required<AgentOptions>;
  readonly #objects: ManagedObjects;
  readonly #watcher: ObjectWatcher;
  readonly #schedules = new Map<string, Schedule>();
  readonly #holds = new Set<(work: ManifestWork) => boolean>();
  #connected = true;
  #loop: Loop<Work> | undefined;

  static async start(
    hub: SandboxCluster,
    name: string,
    cluster: SandboxCluster,
    options: AgentOptions,
  ): Promise<WorkAgent> {
    const agent = new WorkAgent(hub, name, cluster, options);
    await cluster.ensureNamespace(agent.namespaceOf('default'));
    agent.#loop = await hub.react('work-agent', ManifestWork, (work) => agent.#sync(work), {
      namespace: name,
      onDelete: ({ metadata }) => agent.#schedules.delete(metadata.uid),
    });
    return agent;
  }

  private constructor(
    hub: SandboxCluster,
    name: string,
    cluster: SandboxCluster,
    options: AgentOptions,
  ) {
    this.name = name;
    this.cluster = cluster;
    this.#hub = hub;
    this.#options = { shared: false, maxApplyDelayMs: 100, feedbackLagMs: 300, ...options };
    this.#objects = new ManagedObjects(cluster, options.shared ? `${name}-` : '');
    this.#watcher = new ObjectWatcher(this.#objects, (work) => {
      this.#pollSoon(this.#scheduleOf(work));
      this.#loop?.wake(work.metadata);
    });
  }

  /** Where this cluster's namespace is on the API server. */
  namespaceOf(namespace: string): string {
    return this.#objects.namespaceOf(namespace);
  }

  /** Leaves works alone, all of them by default, until the returned function is called. */
  hold(matches: (work: ManifestWork) => boolean = () => true): () => void {
    this.#holds.add(matches);
    return () => {
      this.#holds.delete(matches);
      this.#loop?.wake();
    };
  }

  /** Goes silent, and the hub marks the cluster as unreachable. */
  async disconnect(): Promise<void> {
    this.#connected = false;
    await reportAvailability(this.#hub, this.name, 'Unknown');
  }

  async reconnect(): Promise<void> {
    await reportAvailability(this.#hub, this.name, 'True');
    this.#connected = true;
    this.#loop?.wake();
  }

  /** Applies every work again, as happens by itself every five minutes. */
  resync(): void {
    for (const schedule of this.#schedules.values()) schedule.applyAt = 0;
    this.#loop?.wake();
  }

  async #sync(cached: Work): Promise<number | undefined> {
    if (!this.#connected || [...this.#holds].some((matches) => matches(cached))) return undefined;
    const schedule = this.#scheduleOf(cached);
    const { generation, labels, deletionTimestamp, finalizers = [] } = cached.metadata;
    if (!finalizers.includes(FINALIZER)) {
      if (!deletionTimestamp) await this.#setFinalizers(cached, [...finalizers, FINALIZER]);
      return undefined;
    }

    let work = cached;
    if (!jsonEqual(schedule.trigger, { generation, labels })) {
      schedule.trigger = { generation, labels };
      schedule.applyAt = Date.now() + Math.random() * this.#options.maxApplyDelayMs;
      // The real status loop is apart from the one that applies, and here it always gets in first.
      if (work.status?.resourceStatus)
        work = await this.#report(work, stamped(work.status, generation));
    }
    if (schedule.applyAt <= Date.now()) {
      if (deletionTimestamp) return this.#cleanUp(work);
      work = await this.#apply(work, schedule);
    }
    if (schedule.pollAt <= Date.now()) await this.#poll(work, schedule);
    return Math.max(0, Math.min(schedule.applyAt, schedule.pollAt) - Date.now());
  }

  async #apply(work: Work, schedule: Schedule): Promise<Work> {
    if (isConditionTrue(work.status?.conditions, 'Complete')) {
      schedule.applyAt = Date.now() + RESYNC_MS;
      return work;
    }
    const record = await this.cluster.apply<AppliedManifestWork>({
      apiVersion: AppliedManifestWork.apiVersion,
      kind: AppliedManifestWork.kind,
      metadata: { name: this.#recordName(work) },
      spec: { hubHash: this.#hubHash, agentID: this.name, manifestWorkName: work.metadata.name },
    });
    const { status, tracked } = await applyWork(this.#objects, work, record);
    let settled = false;
    let reported: Work;
    try {
      if (tracked) settled = await this.#prune(record, tracked);
    } finally {
      // A failure to prune is not reported: the work still counts as applied.
      reported = await this.#report(work, status);
      this.#pollSoon(schedule);
    }
    await this.#watcher.follow(reported);
    schedule.failures =
      settled && isConditionTrue(status.conditions, 'Applied') ? 0 : schedule.failures + 1;
    const retryMs = Math.min(50 * 2 ** schedule.failures, MAX_RETRY_MS);
    schedule.applyAt = Date.now() + (schedule.failures > 0 ? retryMs : RESYNC_MS);
    return reported;
  }

  /** Says whether everything that has left the work is gone. */
  async #prune(record: Stored<AppliedManifestWork>, staying: Tracked[]): Promise<boolean> {
    const stays = new Set(staying.map(identityOf));
    const leaving = record.status?.appliedResources?.filter((one) => !stays.has(identityOf(one)));
    const terminating = await letGo(this.#objects, leaving ?? [], record.metadata.uid);
    await updateStatus(this.cluster.client, AppliedManifestWork, record, (draft) => {
      draft.status = { appliedResources: [...staying, ...terminating] };
    });
    return terminating.length === 0;
  }

  async #poll(work: Work, schedule: Schedule): Promise<void> {
    // Set first, so that an object which changes during the poll brings the next one forward.
    schedule.pollAt = Date.now() + POLL_MS;
    try {
      await this.#report(work, await pollStatus(this.#objects, work));
    } catch (error) {
      schedule.pollAt = 0;
      throw error;
    }
  }

  async #cleanUp(work: Work): Promise<number | undefined> {
    const record = await this.cluster.get(AppliedManifestWork, { name: this.#recordName(work) });
    const conditions = setCondition(work.status?.conditions, {
      type: 'Deleting',
      status: 'True',
      reason: 'WorkDeleting',
      message: 'ManifestWork is being deleted',
      observedGeneration: work.metadata.generation,
    });
    const { metadata } = (work = await this.#report(work, { ...work.status, conditions }));
    if (record && !(await this.#prune(record, []))) return this.#options.feedbackLagMs;
    if (record) await this.cluster.delete(AppliedManifestWork, record.metadata);
    this.#watcher.forget(work);
    await this.#setFinalizers(
      work,
      metadata.finalizers?.filter((each) => each !== FINALIZER) ?? [],
    );
    return undefined;
  }

  #report(work: Work, status: WorkStatus): Promise<Work> {
    return updateStatus(this.#hub.client, ManifestWork, work, (draft) => (draft.status = status));
  }

  #setFinalizers(work: Work, finalizers: string[]): Promise<Work> {
    return patchObject(this.#hub.client, ManifestWork, work, ({ metadata }) => {
      metadata.finalizers = finalizers;
    });
  }

  #pollSoon(schedule: Schedule): void {
    schedule.pollAt = Math.min(schedule.pollAt, Date.now() + this.#options.feedbackLagMs);
  }

  #scheduleOf({ metadata: { uid } }: Work): Schedule {
    const schedule = this.#schedules.get(uid) ?? { applyAt: 0, pollAt: Infinity, failures: 0 };
    this.#schedules.set(uid, schedule);
    return schedule;
  }

  /** With the cluster's name in it, so that agents on one API server keep separate records. */
  get #hubHash(): string {
    return createHash('sha256').update(`${this.#hub.plane.url} ${this.name}`).digest('hex');
  }

  #recordName({ metadata }: Work): string {
    return `${this.#hubHash}-${metadata.name}`;
  }
}
