import type { InternalRequestSpec } from '@keelson/api-konflux';
import { canonicalDuration } from '@keelson/api-schema';

/** What a request may say in `spec`, in `spec.pipeline`, or in both. */
export interface RunSettings {
  readonly params: Readonly<Record<string, string>>;
  readonly serviceAccount: string | undefined;
  readonly timeouts: NonNullable<InternalRequestSpec['timeouts']>;
}

/** Admission and the run both read this, so what is judged is what runs. */
export function settingsOf(spec: InternalRequestSpec): RunSettings {
  return {
    params: Object.fromEntries(paramsOf(spec)),
    serviceAccount: spec.serviceAccount ?? spec.pipeline.serviceAccountName,
    timeouts: { ...spec.pipeline.timeouts, ...spec.timeouts },
  };
}

/** Names the first setting that is given twice, with two values. It quotes neither. */
export function conflictIn(spec: InternalRequestSpec): string | undefined {
  const { params, serviceAccount, timeouts } = settingsOf(spec);
  const { pipeline } = spec;

  const [param] = paramsOf(spec).find(([name, value]) => params[name] !== value) ?? [];
  if (param !== undefined) {
    return `spec.pipeline.params gives ${JSON.stringify(param)} a second value. Give it once, there or in spec.params.`;
  }
  if ((pipeline.serviceAccountName ?? serviceAccount) !== serviceAccount) {
    return 'spec.pipeline.serviceAccountName differs from spec.serviceAccount. Remove one.';
  }
  const key = (['pipeline', 'tasks', 'finally'] as const).find((name) => {
    const text = pipeline.timeouts?.[name];
    return text && canonicalDuration(text) !== canonicalDuration(timeouts[name] ?? '');
  });
  return key && `spec.pipeline.timeouts.${key} differs from spec.timeouts.${key}. Remove one.`;
}

function paramsOf({ params = {}, pipeline }: InternalRequestSpec): [string, string][] {
  const listed = (pipeline.params ?? []).map(({ name, value }): [string, string] => [name, value]);
  return [...listed, ...Object.entries(params)];
}
