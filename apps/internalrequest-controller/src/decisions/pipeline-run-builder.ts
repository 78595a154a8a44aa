import {
  DEFAULT_VOLUME_CLAIM,
  type InternalRequest,
  type InternalRequestSpec,
  type InternalServicesConfig,
} from '@keelson/api-konflux';
import { canonicalDuration } from '@keelson/api-schema';
import type { PipelineRun, PipelineRunSpec } from '@keelson/api-tekton';
import { keyOf, type Stored } from '@keelson/kube';
import {
  REQUEST_ANNOTATION,
  REQUEST_GENERATION_ANNOTATION,
  REQUEST_TYPE_ANNOTATION,
  REQUEST_UID_ANNOTATION,
} from '../names.ts';
import { type ControllerMark, runLabelsOf, runNameOf } from './run-ownership.ts';

/** Builds the one run of a request. Each step returns a new builder. */
export class PipelineRunBuilder {
  readonly #run: PipelineRun;

  private constructor(run: PipelineRun) {
    this.#run = run;
  }

  /** A pending run, named and marked so that it leads back to this request and controller alone. */
  static for(
    request: Stored<InternalRequest>,
    { namespace, mark }: { namespace: string; mark: ControllerMark },
  ): PipelineRunBuilder {
    return new PipelineRunBuilder({
      apiVersion: 'tekton.dev/v1',
      kind: 'PipelineRun',
      metadata: {
        name: runNameOf(request),
        namespace,
        labels: { ...request.metadata.labels, ...runLabelsOf(request) },
        annotations: {
          [REQUEST_ANNOTATION]: keyOf(request),
          [REQUEST_TYPE_ANNOTATION]: 'InternalRequest.appstudio.redhat.com',
          [REQUEST_UID_ANNOTATION]: request.metadata.uid,
          [REQUEST_GENERATION_ANNOTATION]: String(request.metadata.generation),
          ...mark,
        },
      },
      spec: { status: 'PipelineRunPending' },
    });
  }

  /** The `cluster` resolver may look only in the local namespace named as the request's own. */
  withPipeline(
    { resolver, params: given }: InternalRequestSpec['pipeline']['pipelineRef'],
    requestNamespace: string,
  ): PipelineRunBuilder {
    const confinement = [
      { name: 'namespace', value: requestNamespace },
      { name: 'kind', value: 'pipeline' },
    ];
    const params = resolver === 'cluster' ? [...given, ...confinement] : given;
    return this.#with({ pipelineRef: { resolver, ...(params.length > 0 && { params }) } });
  }

  withParams(values: InternalRequestSpec['params'] = {}): PipelineRunBuilder {
    const params = Object.entries(values).map(([name, value]) => ({ name, value }));
    return params.length > 0 ? this.#with({ params }) : this;
  }

  withTimeouts(given: InternalRequestSpec['timeouts'] = {}): PipelineRunBuilder {
    const timeouts = Object.entries(given).map(
      ([key, text]) => [key, canonicalDuration(text) ?? text] as const,
    );
    return timeouts.length > 0 ? this.#with({ timeouts: Object.fromEntries(timeouts) }) : this;
  }

  withServiceAccount(serviceAccountName: string | undefined): PipelineRunBuilder {
    return this.#with({ taskRunTemplate: serviceAccountName ? { serviceAccountName } : {} });
  }

  withWorkspace(config: InternalServicesConfig | undefined): PipelineRunBuilder {
    const { name, size } = { ...DEFAULT_VOLUME_CLAIM, ...config?.spec?.volumeClaim };
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: size } } };
    // The empty fields are what Go clients send, and so what admission policies have always seen.
    const volumeClaimTemplate = { metadata: {}, spec, status: {} };
    return this.#with({ workspaces: [{ name, volumeClaimTemplate }] });
  }

  build(): PipelineRun {
    return this.#run;
  }

  #with(spec: PipelineRunSpec): PipelineRunBuilder {
    return new PipelineRunBuilder({ ...this.#run, spec: { ...this.#run.spec, ...spec } });
  }
}
