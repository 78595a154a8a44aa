import { durationMs } from '@keelson/api-schema';
import type { Param, PipelineRun } from '@keelson/api-tekton';
import * as z from 'zod';

/** What a run will do. The stand-in fetches no pipeline, so the run's parameters say. */
export interface Script {
  /** Set when the run fails before any task starts. */
  readonly error?: { reason: string; message: string };
  readonly task: string;
  /** `standInSeconds`: how long the task takes. */
  readonly takesMs: number;
  /** `standInStopSeconds`: how long a cancellation takes. */
  readonly stopsInMs: number;
  readonly timeoutMs: number;
  /** `standInFailure`: the task fails with this message. */
  readonly failure: string | undefined;
  /** `standInResults`: a JSON object. */
  readonly results: Param[];
}

/** The parameter without which each of Tekton's resolvers finds nothing. */
const RESOLVERS = new Map([
  ['git', 'pathInRepo'],
  ['cluster', 'name'],
  ['bundles', 'name'],
  ['hub', 'name'],
  ['http', 'url'],
]);

const resultsSchema = z.record(
  z.string(),
  z.union([z.string(), z.array(z.string()), z.record(z.string(), z.string())]),
);

export function isDone({ status }: PipelineRun): boolean {
  return status?.conditions?.some((condition) => condition.status !== 'Unknown') ?? false;
}

export function scriptOf({ spec = {} }: PipelineRun): Script {
  const { resolver = '', params, name } = spec.pipelineRef ?? {};
  const source = name ?? textOf(params, RESOLVERS.get(resolver));
  const milliseconds = (param: string): number => Number(textOf(spec.params, param)) * 1000 || 0;
  const results = parseResults(textOf(spec.params, 'standInResults') ?? '{"result":"Success"}');
  const script = {
    task: /([a-z0-9]([-a-z0-9]{0,20}[a-z0-9])?)(\.ya?ml)?$/.exec(source ?? '')?.[1] ?? 'task',
    takesMs: milliseconds('standInSeconds'),
    stopsInMs: milliseconds('standInStopSeconds'),
    timeoutMs: durationMs(spec.timeouts?.pipeline ?? '1h') || Infinity,
    failure: textOf(spec.params, 'standInFailure'),
    results: results ?? [],
  };
  if (!source) {
    const message = `Error retrieving pipeline: the resolver "${resolver}" is unknown or lacks a required parameter`;
    return { ...script, error: { reason: 'CouldntGetPipeline', message } };
  }
  if (!results) {
    const message = 'standInResults must be a JSON object of strings, lists or objects of strings';
    return { ...script, error: { reason: 'ParameterTypeMismatch', message } };
  }
  return script;
}

function textOf(params: readonly Param[] | undefined, name?: string): string | undefined {
  const value = params?.find((param) => param.name === name)?.value;
  return typeof value === 'string' ? value : undefined;
}

function parseResults(json: string): Param[] | undefined {
  try {
    const results = resultsSchema.parse(JSON.parse(json));
    return Object.entries(results).map(([name, value]) => ({ name, value }));
  } catch {
    return undefined;
  }
}
