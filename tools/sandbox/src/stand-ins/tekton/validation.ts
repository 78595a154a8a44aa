import { isDeepStrictEqual } from 'node:util';
import { canonicalDuration, durationMs } from '@keelson/api-schema';
import type { Param, PipelineRun, PipelineRunSpec } from '@keelson/api-tekton';

const RESULT_REFERENCE = /\$\(((?:tasks|finally)\.[\w-]+\.results\.[^()\s]+)\)/g;

export function isDone({ status }: PipelineRun): boolean {
  return status?.conditions?.some((condition) => condition.status !== 'Unknown') ?? false;
}

/** What Tekton's admission webhook would object to. `previous` is given for an update. */
export function objectionsTo(run: PipelineRun, previous?: PipelineRun): string[] {
  const { pipelineRef, params = [], timeouts = {} } = run.spec ?? {};
  const objections = [
    ...repeatedNames(pipelineRef?.params ?? [], 'spec.pipelineRef.params'),
    ...repeatedNames(params, 'spec.params'),
    ...params.flatMap(resultReferences),
    ...timeoutObjections(timeouts),
  ];
  if (run.metadata.name.length > 63) {
    objections.push('Invalid resource name: length must be no more than 63 characters');
  }
  if (run.spec?.status === 'PipelineRunPending' && run.status?.startTime) {
    objections.push(
      'invalid value: PipelineRun cannot be Pending after it is started: spec.status',
    );
  }
  if (pipelineRef && !pipelineRef.name && !pipelineRef.resolver) {
    objections.push('missing field(s): spec.pipelineRef.resolver');
  }
  return previous ? [...objections, ...updateObjections(run, previous)] : objections;
}

function repeatedNames(params: readonly Param[], path: string): string[] {
  return params
    .filter(({ name }, index) => params.findIndex((other) => other.name === name) < index)
    .map(({ name }) => `expected exactly one, got both: ${path}[${name}].name`);
}

function resultReferences({ name, value }: Param): string[] {
  const found = [...JSON.stringify(value).matchAll(RESULT_REFERENCE)].map((match) => match[1]);
  if (found.length === 0) return [];
  return [
    `invalid value: cannot use result expressions in [${found.join(' ')}] as PipelineRun parameter values: spec.params[${name}].value`,
  ];
}

function timeoutObjections(given: NonNullable<PipelineRunSpec['timeouts']>): string[] {
  const undecodable = Object.values(given).find((text) => durationMs(text) === undefined);
  if (undecodable !== undefined) return [`time: invalid duration "${undecodable}"`];

  // Tekton fills in its default before it validates.
  const timeouts = { pipeline: '1h', ...given };
  const ms = (text: string): number => durationMs(text) ?? 0;
  const shown = (text: string): string => canonicalDuration(text) ?? text;
  const limit = ms(timeouts.pipeline);
  const objections: string[] = [];
  for (const [key, text] of Object.entries(timeouts)) {
    const object = (problem: string): number =>
      objections.push(`invalid value: ${shown(text)} ${problem}: spec.timeouts.${key}`);
    if (ms(text) < 0) object('should be >= 0');
    if (key === 'pipeline' || limit === 0) continue;
    if (ms(text) > limit) object('should be <= pipeline duration');
    if (ms(text) === 0) object('(no timeout) should be <= pipeline duration');
  }
  if (given.tasks && given.finally && ms(given.tasks) + ms(given.finally) > limit) {
    objections.push(
      `invalid value: ${shown(given.tasks)} + ${shown(given.finally)} should be <= pipeline duration: spec.timeouts.finally, spec.timeouts.tasks`,
    );
  }
  return objections;
}

function updateObjections(run: PipelineRun, previous: PipelineRun): string[] {
  if (isDeepStrictEqual(run.spec, previous.spec)) return [];
  if (isDone(previous)) {
    return ['invalid value: Once the PipelineRun is complete, no updates are allowed: spec'];
  }
  return isDeepStrictEqual({ ...run.spec, status: '' }, { ...previous.spec, status: '' })
    ? []
    : ['invalid value: Once the PipelineRun has started, only status updates are allowed: spec'];
}
