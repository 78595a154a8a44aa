import { createHash } from 'node:crypto';
import { AppliedManifestWork, ManifestWork } from '@keelson/api-ocm';
import { isConditionTrue, jsonEqual, patchStatus, setCondition, type Stored } from '@keelson/kube';
import { backoffMs } from '@keelson/tasks';
import type { Loop, SandboxCluster } from '@keelson/testing';
import type { AgentBackEnd, AgentSettings, WorkFilter } from '../agent-api.ts';
import { applyWork, type WorkStatus } from './apply-work.ts';
import { identityOf } from './configs.ts';
import { ManagedObjects } from './managed-objects.ts';
import { ObjectWatcher } from './object-watcher.ts';
import { pollStatus, stamped } from './poll-status.ts';
import { letGo, type Tracked } from './prune.ts';

type Work = Stored<ManifestWork>;

/** When a work is next due, in `Date.now()` time. */
interface Schedule {
  trigger?: unknown;
  /** The version of the work that was last seen or written. */
  version?: string;
  applyAt: number;
  pollAt: number;
  failures: number;
}

const FINALIZER = 'cluster.open-cluster-management.io/manifest-work-cleanup';
const RESYNC_MS = 300_000;
const RETRY_MS = { AfterAMinute: 60_000, AtResync: RESYNC_MS };
const BACKOFF = { firstMs: 5, maxMs: 1_000_000 };
/** Each change waits a random time up to this, so works have no order. */
const MAX_APPLY_DELAY_MS = 100;
const TERMINATION_POLL_MS = 100;

/** A stand-in for OCM's work agent on one managed cluster. */
export class StandInAgent implements AgentBackEnd {
  readonly #name: string;
  readonly #cluster: SandboxCluster;
  readonly #hub: SandboxCluster;
  readonly #lagMs: number;
  readonly #intervalMs: number;
  readonly #objects: ManagedObjects;
  readonly #watcher: ObjectWatcher;
  readonly #schedules = new Map<string, Schedule>();
  readonly #holds = new Set<WorkFilter>();
  #loop: Loop<Work> | undefined;

  static async start(settings: AgentSettings): Promise<StandInAgent> {
    const { hub, name, cluster, prefix } = settings;
    const agent = new StandInAgent(settings, await ManagedObjects.connect(cluster, prefix));
    agent.#loop = await hub.react('work-agent', ManifestWork, (work) => agent.#sync(work), {
      namespace: name,
      onDelete: ({ metadata }) => agent.#schedules.delete(metadata.uid),
    });
    return agent;
  }

  private constructor(settings: AgentSettings, objects: ManagedObjects) {
    const { feedbackLagMs = 300, statusSyncIntervalMs } = settings;
    const hurried = statusSyncIntervalMs === undefined;
    this.#name = settings.name;
    this.#cluster = settings.cluster;
    this.#hub = settings.hub;
    this.#lagMs = hurried ? feedbackLagMs : 0;
    this.#intervalMs = statusSyncIntervalMs ?? 10_000;
    this.#objects = objects;
    this.#watcher = new ObjectWatcher(objects, { all: hurried }, (work) => {
      this.#pollSoon(this.#scheduleOf(work));
      this.#loop?.wake(work.metadata);
    });
  }

  hold(matches: WorkFilter = () => true): () => void {
    this.#holds.add(matches);
    return () => {
      this.#holds.delete(matches);
      this.#loop?.wake();
    };
  }

  resync(): Promise<void> {
    for (const schedule of this.#schedules.values()) schedule.applyAt = 0;
    return Promise.resolve(this.#loop?.wake());
  }

  stop(): Promise<void> {
    return Promise.resolve(this.#loop?.stop());
  }

  async #sync(cached: Work): Promise<number | undefined> {
    if ([...this.#holds].some((matches) => matches(cached))) return undefined;
    const schedule = this.#scheduleOf(cached);
    const { generation, labels, deletionTimestamp, finalizers = [] } = cached.metadata;
    if (!finalizers.includes(FINALIZER)) {
      if (!deletionTimestamp) await this.#setFinalizers(cached, [...finalizers, FINALIZER]);
      return undefined;
    }

    let work = cached;
    if (!jsonEqual(schedule.trigger, { generation, labels })) {
      schedule.trigger = { generation, labels };
      schedule.applyAt = Date.now() + Math.random() * MAX_APPLY_DELAY_MS;
      schedule.failures = 0;
      // The real status loop is apart from the one that applies, and here it always gets in first.
      if (work.status?.resourceStatus)
        work = await this.#report(work, stamped(work.status, generation));
    }
    if (deletionTimestamp) return this.#cleanUp(work);
    if (schedule.applyAt <= Date.now()) work = await this.#apply(work, schedule);
    // Any other change to a work, even of an annotation, has its status read again.
    else if (work.status?.resourceStatus && work.metadata.resourceVersion !== schedule.version) {
      schedule.version = work.metadata.resourceVersion;
      this.#pollSoon(schedule);
    }
    if (schedule.pollAt <= Date.now()) await this.#poll(work, schedule);
    return Math.max(0, Math.min(schedule.applyAt, schedule.pollAt) - Date.now());
  }

  async #apply(work: Work, schedule: Schedule): Promise<Work> {
    if (isConditionTrue(work.status?.conditions, 'Complete')) {
      schedule.applyAt = Date.now() + RESYNC_MS;
      return work;
    }
    const record = await this.#cluster.apply<AppliedManifestWork>({
      apiVersion: AppliedManifestWork.apiVersion,
      kind: AppliedManifestWork.kind,
      metadata: { name: this.#recordName(work) },
      spec: { hubHash: this.#hubHash, agentID: this.#name, manifestWorkName: work.metadata.name },
    });
    const { status, tracked, retry } = await applyWork(this.#objects, work, record);
    // A failure to prune is not reported: the work still counts as applied.
    const pruned = tracked !== undefined && (await this.#prune(record, tracked));
    const reported = await this.#report(work, status);
    await this.#watcher.follow(reported);
    this.#pollSoon(schedule);
    if (pruned && retry !== 'WithBackoff') {
      schedule.failures = 0;
      schedule.applyAt = Date.now() + RETRY_MS[retry];
    } else {
      schedule.applyAt = Date.now() + backoffMs(BACKOFF, ++schedule.failures);
    }
    return reported;
  }

  /** Says whether everything that has left the work is gone. */
  async #prune(record: Stored<AppliedManifestWork>, staying: Tracked[]): Promise<boolean> {
    const stays = new Set(staying.map(identityOf));
    const leaving = record.status?.appliedResources?.filter((one) => !stays.has(identityOf(one)));
    const { terminating, failed } = await letGo(this.#objects, leaving ?? [], record.metadata.uid);
    // The record stays as it was, so it also misses what has just been added.
    if (failed) return false;
    await this.#track(record, [...staying, ...terminating]);
    return terminating.length === 0;
  }

  async #track(record: Stored<AppliedManifestWork>, appliedResources: Tracked[]): Promise<void> {
    if (jsonEqual(record.status?.appliedResources, appliedResources)) return;
    await this.#cluster.patchStatus(AppliedManifestWork, record.metadata, { appliedResources });
  }

  async #poll(work: Work, schedule: Schedule): Promise<void> {
    // Set first, so that an object which changes during the poll brings the next one forward.
    schedule.pollAt = Date.now() + this.#intervalMs * (1 + 0.9 * Math.random());
    try {
      await this.#report(work, await pollStatus(this.#objects, work));
    } catch (error) {
      schedule.pollAt = 0;
      throw error;
    }
  }

  async #cleanUp(work: Work): Promise<number | undefined> {
    const record = await this.#cluster.get(AppliedManifestWork, { name: this.#recordName(work) });
    const conditions = setCondition(work.status?.conditions, {
      type: 'Deleting',
      status: 'True',
      reason: 'WorkDeleting',
      message: 'ManifestWork is being deleted',
      observedGeneration: work.metadata.generation,
    });
    const { metadata } = (work = await this.#report(work, { ...work.status, conditions }));
    if (record) {
      // What the agent may not delete is dropped from the record, and left to the garbage collector.
      const held = record.status?.appliedResources ?? [];
      const { terminating } = await letGo(this.#objects, held, record.metadata.uid);
      await this.#track(record, terminating);
      if (terminating.length > 0) {
        // The real status loop goes on for as long as the work has its finalizer.
        const schedule = this.#scheduleOf(work);
        if (schedule.pollAt <= Date.now()) await this.#poll(work, schedule);
        return TERMINATION_POLL_MS;
      }
      await this.#cluster.delete(AppliedManifestWork, record.metadata);
    }
    this.#watcher.forget(work);
    await this.#setFinalizers(
      work,
      metadata.finalizers?.filter((each) => each !== FINALIZER) ?? [],
    );
    return undefined;
  }

  async #report(work: Work, status: WorkStatus): Promise<Work> {
    const stored = await patchStatus(this.#hub.client, ManifestWork, work, status, {
      replace: true,
    });
    this.#scheduleOf(work).version = stored.metadata.resourceVersion;
    return stored;
  }

  #setFinalizers({ metadata }: Work, finalizers: string[]): Promise<Work> {
    const { resourceVersion } = metadata;
    return this.#hub.patch(ManifestWork, metadata, { metadata: { resourceVersion, finalizers } });
  }

  #pollSoon(schedule: Schedule): void {
    schedule.pollAt = Math.min(schedule.pollAt, Date.now() + this.#lagMs);
  }

  #scheduleOf({ metadata: { uid } }: Work): Schedule {
    const schedule = this.#schedules.get(uid) ?? { applyAt: 0, pollAt: Infinity, failures: 0 };
    this.#schedules.set(uid, schedule);
    return schedule;
  }

  /** With the cluster's name in it, so that agents on one API server keep separate records. */
  get #hubHash(): string {
    return createHash('sha256').update(`${this.#hub.plane.url} ${this.#name}`).digest('hex');
  }

  #recordName({ metadata }: Work): string {
    return `${this.#hubHash}-${metadata.name}`;
  }
}
