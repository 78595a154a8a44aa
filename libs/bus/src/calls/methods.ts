import { bytesOf, type Codec, nameOf } from '../wire/codec.ts';
import { keelson } from '../wire/generated/messages.js';

const wire = keelson.v1;

/** A call that one service answers. Every call is idempotent and answers at once. */
export interface Method<Request, Response> {
  readonly service: string;
  readonly name: string;
  readonly request: Codec<Request>;
  readonly response: Codec<Response>;
}

export interface GateReadiness {
  readonly passed: boolean;
  readonly reason: string;
  readonly message: string;
}

function gateServedBy(service: string): Method<{ readonly name: string }, GateReadiness> {
  return {
    service,
    name: 'CheckGate',
    request: {
      type: 'keelson.v1.CheckGateRequest',
      encode: (request) => bytesOf(wire.CheckGateRequest, request),
      decode: (bytes) => ({ name: wire.CheckGateRequest.decode(bytes).name }),
    },
    response: {
      type: 'keelson.v1.CheckGateResponse',
      encode: (readiness) => bytesOf(wire.CheckGateResponse, readiness),
      decode(bytes) {
        const { passed, reason, message } = wire.CheckGateResponse.decode(bytes);
        return { passed, reason, message };
      },
    },
  };
}

/** Asks whether a resource is healthy now, by its kind. */
export const checkGate = {
  GitLab: gateServedBy('gitlab-status'),
  TLSPolicy: gateServedBy('tls-controller'),
} as const;

export interface UpgradeCall {
  /** The name of the GitLab resource. */
  readonly name: string;
  readonly version: string;
}

export interface UpgradeAnswer {
  readonly allowed: boolean;
  readonly reason: string;
  readonly message: string;
}

/** Asks whether a GitLab may go to a version now. What cannot be found out is not allowed. */
export const checkUpgrade: Method<UpgradeCall, UpgradeAnswer> = {
  service: 'gitlab-status',
  name: 'CheckUpgrade',
  request: {
    type: 'keelson.v1.CheckUpgradeRequest',
    encode: (call) => bytesOf(wire.CheckUpgradeRequest, call),
    decode(bytes) {
      const { name, version } = wire.CheckUpgradeRequest.decode(bytes);
      return { name, version };
    },
  },
  response: {
    type: 'keelson.v1.CheckUpgradeResponse',
    encode: (answer) => bytesOf(wire.CheckUpgradeResponse, answer),
    decode(bytes) {
      const { allowed, reason, message } = wire.CheckUpgradeResponse.decode(bytes);
      return { allowed, reason, message };
    },
  },
};

/** The fields of an InternalRequest's spec that reach the run. */
export interface PipelineSpec {
  pipeline: { pipelineRef: { resolver: string; params: { name: string; value: string }[] } };
  params?: Record<string, string>;
  serviceAccount?: string;
  timeouts?: { pipeline?: string; tasks?: string; finally?: string };
}

export interface PipelineCall {
  /** Calls from one cluster with the same key and namespace mean the same run. */
  readonly key: string;
  readonly spec: PipelineSpec;
  /** The caller has been told that the request exists, so it must not be created again. */
  readonly started: boolean;
  readonly labels?: Readonly<Record<string, string>>;
}

export interface PipelineProgress {
  /** The name of the InternalRequest. */
  readonly name: string;
  /** `Vanished`: it was started, and no longer exists. */
  readonly phase: 'Running' | 'Succeeded' | 'Failed' | 'Rejected' | 'Vanished';
  readonly message: string;
  readonly results: Readonly<Record<string, string>>;
}

const phaseCodes: Record<PipelineProgress['phase'], keelson.v1.PipelinePhase> = {
  Running: wire.PipelinePhase.PIPELINE_PHASE_RUNNING,
  Succeeded: wire.PipelinePhase.PIPELINE_PHASE_SUCCEEDED,
  Failed: wire.PipelinePhase.PIPELINE_PHASE_FAILED,
  Rejected: wire.PipelinePhase.PIPELINE_PHASE_REJECTED,
  Vanished: wire.PipelinePhase.PIPELINE_PHASE_VANISHED,
};

const timeoutNames = ['pipeline', 'tasks', 'finally'] as const;

function knownTimeouts(timeouts: PipelineSpec['timeouts'] = {}): Record<string, string> {
  return Object.fromEntries(
    timeoutNames.flatMap((name) => (timeouts[name] ? [[name, timeouts[name]]] : [])),
  );
}

/** A spec that was not sent is null, whatever the generated type says. */
function specFrom(sent: keelson.v1.InternalRequestSpec.$Properties | null): PipelineSpec {
  const { resolver = '', resolverParams = [], params = {}, serviceAccount } = sent ?? {};
  const timeouts = knownTimeouts(sent?.timeouts);
  return {
    pipeline: {
      pipelineRef: {
        resolver,
        params: resolverParams.map(({ name = '', value = '' }) => ({ name, value })),
      },
    },
    ...(Object.keys(params).length > 0 && { params: { ...params } }),
    ...(serviceAccount && { serviceAccount }),
    ...(Object.keys(timeouts).length > 0 && { timeouts }),
  };
}

/** Starts a pipeline once, and says how it stands. Call again until it has ended. */
export const runPipeline: Method<PipelineCall, PipelineProgress> = {
  service: 'internalrequest-controller',
  name: 'RunPipeline',
  request: {
    type: 'keelson.v1.RunPipelineRequest',
    encode: ({ spec, ...call }) =>
      bytesOf(wire.RunPipelineRequest, {
        ...call,
        spec: {
          resolver: spec.pipeline.pipelineRef.resolver,
          resolverParams: spec.pipeline.pipelineRef.params,
          params: spec.params,
          serviceAccount: spec.serviceAccount,
          timeouts: knownTimeouts(spec.timeouts),
        },
      }),
    decode(bytes) {
      const { key, spec, started, labels } = wire.RunPipelineRequest.decode(bytes);
      return { key, spec: specFrom(spec), started, labels: { ...labels } };
    },
  },
  response: {
    type: 'keelson.v1.RunPipelineResponse',
    encode: (progress) =>
      bytesOf(wire.RunPipelineResponse, { ...progress, phase: phaseCodes[progress.phase] }),
    decode(bytes) {
      const { name, phase, message, results } = wire.RunPipelineResponse.decode(bytes);
      return {
        name,
        phase: nameOf(phaseCodes, phase) ?? 'Running',
        message,
        results: { ...results },
      };
    },
  },
};
