import {
  InternalRequest,
  type InternalRequestStatus,
  type InternalServicesConfig,
  isCompleted,
  phaseOf,
} from '@keelson/api-konflux';
import type { PipelineRun } from '@keelson/api-tekton';
import { patchStatus, type Stored } from '@keelson/kube';
import { reconciledKey, writeFinalizer } from '@keelson/operator';
import {
  continueProcessing,
  operation,
  type Outcome,
  type RuntimeContext,
  stateKey,
  stopProcessing,
  type Task,
} from '@keelson/tasks';
import { ownRunOf } from './decisions/run-ownership.ts';
import { CONFIG_NAME, FINALIZER } from './names.ts';
import type { Service } from './service.ts';

export const adapterKey = stateKey<Adapter>('adapter');

/** Reads a request and its run from the caches. An invalid one goes on too, so that its author is told. */
export function loadAdapter(service: Service): Task {
  return operation('loadInternalRequest', async (context) => {
    const key = context.state.get(reconciledKey);
    const request = await service.remote.loader.get(service.views.requests, key, context);
    if (!request) return stopProcessing();
    const adapter = new Adapter(service, request, context);
    const runs = await service.local.loader.lookup(service.views.runs, 'request', key, context);
    adapter.run = ownRunOf(request, runs);
    context.state.set(adapterKey, adapter);
    return continueProcessing();
  });
}

/** Makes a step of a function of the pass's adapter. */
export function requestOperation(
  name: string,
  ensure: (adapter: Adapter) => Outcome | Promise<Outcome>,
): Task {
  return operation(name, ({ state }) => ensure(state.get(adapterKey)));
}

/** One pass over one request: what the operations know so far, and how they write to it. */
export class Adapter {
  readonly service: Service;
  readonly context: RuntimeContext;
  /** The request's own run, once it is found or created. */
  run: Stored<PipelineRun> | undefined;
  readonly #cached: Stored<InternalRequest>;
  #request: Stored<InternalRequest>;

  constructor(service: Service, request: Stored<InternalRequest>, context: RuntimeContext) {
    this.service = service;
    this.context = context;
    this.#cached = request;
    this.#request = request;
  }

  get request(): Stored<InternalRequest> {
    return this.#request;
  }

  /** Nothing has been started or decided for the request. */
  get isNew(): boolean {
    return !this.run && phaseOf(this.#request) === 'Waiting';
  }

  get hasFinalizer(): boolean {
    return this.#request.metadata.finalizers?.includes(FINALIZER) ?? false;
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

  /** Whether the server holds this very version. A write in this pass has proved that already. */
  async isRequestCurrent(): Promise<boolean> {
    if (this.#request !== this.#cached) return true;
    const { metadata } = this.#request;
    const live = await this.service.remote.loader.live.get(InternalRequest, metadata, this.context);
    return live?.metadata.resourceVersion === metadata.resourceVersion;
  }

  async writeFinalizer(held: boolean): Promise<void> {
    this.#request = await writeFinalizer(
      this.service.remote.client,
      InternalRequest,
      this.#request,
      { finalizer: FINALIZER, held },
      this.context,
    );
  }

  /** Writes nothing if nothing differs. An outcome is counted only once it is stored. */
  async writeStatus(status: InternalRequestStatus): Promise<void> {
    const before = phaseOf(this.#request);
    this.#request = await patchStatus(
      this.service.remote.client,
      InternalRequest,
      this.#request,
      status,
      this.context,
    );
    const phase = phaseOf(this.#request);
    if (phase === before) return;
    this.context.logger.info({ phase, run: status.pipelineRun }, 'The request has a new phase');
    if (isCompleted(this.#request)) this.service.metrics.count(this.#request);
  }
}
