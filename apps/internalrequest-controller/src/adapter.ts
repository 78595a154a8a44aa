import {
  InternalRequest,
  type InternalRequestStatus,
  type InternalServicesConfig,
  isCompleted,
  phaseOf,
} from '@keelson/api-konflux';
import type { PipelineRun } from '@keelson/api-tekton';
import { patchObject, patchStatus, type Stored } from '@keelson/kube';
import { writeFinalizer } from '@keelson/operator';
import { type RuntimeContext, stateKey } from '@keelson/tasks';
import { hasBegun, type Waiting, waitingStatus } from './decisions/request-status.ts';
import { claimFor } from './decisions/run-claim.ts';
import { CONFIG_NAME, FINALIZER } from './names.ts';
import type { Service } from './service.ts';

export const adapterKey = stateKey<Adapter>('adapter');
/** The request's own run, once it is found or created. */
export const runKey = stateKey<Stored<PipelineRun> | undefined>('run');

/** One pass over one request: what the operations know so far, and how they write to it. */
export class Adapter {
  readonly service: Service;
  readonly context: RuntimeContext;
  /** As it was last read or written. */
  request: Stored<InternalRequest>;

  constructor(service: Service, request: Stored<InternalRequest>, context: RuntimeContext) {
    this.service = service;
    this.context = context;
    this.request = request;
  }

  get run(): Stored<PipelineRun> | undefined {
    return this.context.state.find(runKey);
  }

  /** Nothing has been created or decided for the request. */
  get isNew(): boolean {
    return !this.run && phaseOf(this.request) === 'Waiting';
  }

  /** Its pipeline has not started, and still may. */
  get awaitsStart(): boolean {
    if (!this.run) return this.isNew;
    return (
      !isCompleted(this.request) && !this.run.metadata.deletionTimestamp && !hasBegun(this.run)
    );
  }

  get hasFinalizer(): boolean {
    return this.request.metadata.finalizers?.includes(FINALIZER) ?? false;
  }

  loadConfig(): Promise<InternalServicesConfig | undefined> {
    const { local, views, namespace } = this.service;
    return local.loader.get(views.configs, { namespace, name: CONFIG_NAME }, this.context);
  }

  /** With no config, a run is kept only if an earlier pass chose to keep it. */
  async keepsRun(): Promise<boolean> {
    const config = await this.loadConfig();
    return config ? config.spec?.debug === true : !this.hasFinalizer;
  }

  /** Adds the finalizer and, in the same write, names the run that may start. */
  async claim(runUid: string | undefined): Promise<void> {
    const change = ({ metadata }: InternalRequest): void => {
      metadata.finalizers = [...new Set(metadata.finalizers).add(FINALIZER)];
      if (runUid)
        metadata.annotations = { ...metadata.annotations, ...claimFor(this.request, runUid) };
    };
    const { client } = this.service.remote;
    this.request = await patchObject(client, InternalRequest, this.request, change, this.context);
  }

  async removeFinalizer(): Promise<void> {
    this.request = await writeFinalizer(
      this.service.remote.client,
      InternalRequest,
      this.request,
      { finalizer: FINALIZER, held: false },
      this.context,
    );
  }

  /** Writes nothing if nothing differs. An outcome is counted only once it is stored. */
  async writeStatus(status: InternalRequestStatus): Promise<void> {
    const before = phaseOf(this.request);
    const { client } = this.service.remote;
    this.request = await patchStatus(client, InternalRequest, this.request, status, this.context);
    const phase = phaseOf(this.request);
    if (phase === before) return;
    this.context.logger.info({ phase, run: status.pipelineRun }, 'The request has a new phase');
    if (isCompleted(this.request)) this.service.metrics.count(this.request);
  }

  /** Also in an Event, which is all that is left where upstream's CRD drops the field. */
  async reportWaiting(waiting: Waiting): Promise<void> {
    const before = this.request;
    await this.writeStatus(waitingStatus(before, waiting));
    if (this.request !== before)
      this.service.events.warning(before, waiting.reason, waiting.message);
  }
}
