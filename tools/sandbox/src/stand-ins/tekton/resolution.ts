import type { PipelineRun } from '@keelson/api-tekton';
import { CATALOG, type CatalogPipeline, pathOf, PIPELINES } from './catalog.ts';
import { textOf } from './script.ts';

/** The pipeline that a run names, or why there is none. Only the catalog can be reached. */
export function resolve({ spec }: PipelineRun): CatalogPipeline | string {
  const { resolver, params } = spec?.pipelineRef ?? {};
  if (resolver !== 'git') return 'the stand-in has only the git resolver';

  const url = CATALOG.host + CATALOG.path;
  if (textOf(params, 'url') !== url) return `error resolving repository: there is only ${url}`;

  const revision = textOf(params, 'revision') ?? CATALOG.branch;
  if (revision !== CATALOG.branch) return `git fetch error: couldn't find remote ref ${revision}`;

  const path = textOf(params, 'pathInRepo');
  if (path === undefined) return 'missing required git resolver params: pathInRepo';
  const found = PIPELINES.find((pipeline) => pathOf(pipeline) === path);
  return found ?? `error opening file "${path}": file does not exist`;
}
