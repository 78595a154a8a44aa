import type { Param } from '@keelson/api-tekton';
import * as z from 'zod';
import type { CatalogPipeline } from './catalog.ts';

/** What a pipeline's one step will do. No container runs, so the run's parameters say. */
export interface Script {
  readonly takesMs: number;
  readonly exitCode: number;
  /** A step that fails has written them too. */
  readonly results: Param[];
}

const resultsSchema = z.record(z.string(), z.union([z.string(), z.array(z.string())]));

export function scriptOf(
  pipeline: CatalogPipeline,
  given: readonly { name: string; value?: Param['value'] }[] = [],
): Script {
  const text = (name: string): string => textOf(given, name) ?? '';
  const chosen = parseResults(text('standInResults') || '{}');
  if (!chosen) return { takesMs: 0, exitCode: 2, results: [] };
  return {
    takesMs: Number(text('standInSeconds')) * 1000 || 0,
    exitCode: text('standInFailure') ? 1 : 0,
    results: Object.entries(pipeline.results).map(([name, value]) => ({
      name,
      value: chosen[name] ?? value,
    })),
  };
}

export function textOf(
  params: readonly { name: string; value?: Param['value'] }[] | undefined,
  name: string,
): string | undefined {
  const value = params?.find((param) => param.name === name)?.value;
  return typeof value === 'string' ? value : undefined;
}

function parseResults(json: string): Record<string, Param['value']> | undefined {
  try {
    return resultsSchema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}
