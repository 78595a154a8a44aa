import type { Param } from '@keelson/api-tekton';

/** The one repository that the sandbox's Tekton, real or not, can fetch from. The examples name it. */
export const CATALOG = {
  host: 'https://git.example.com/',
  path: 'release/catalog.git',
  branch: 'main',
};

/** A pipeline with one task of one step, all of this name. */
export interface CatalogPipeline {
  readonly name: string;
  /** The results that it declares, with what they are unless `standInResults` says otherwise. */
  readonly results: Readonly<Record<string, Param['value']>>;
}

export const PIPELINES: readonly CatalogPipeline[] = [
  { name: 'sign', results: { result: 'Success' } },
  { name: 'approve', results: { result: 'Success' } },
  { name: 'publish', results: { digest: 'sha256:abc', tags: ['1.4', 'latest'] } },
];

/** The parameters that steer a step. The pipeline hands them to it as variables. */
export const STEERING = ['standInSeconds', 'standInFailure', 'standInResults'] as const;

export const pathOf = ({ name }: CatalogPipeline): string => `pipelines/${name}.yaml`;

export function manifestOf({ name, results }: CatalogPipeline): object {
  const declared = Object.entries(results).map(([result, value]) => ({
    name: result,
    type: Array.isArray(value) ? 'array' : 'string',
  }));
  const step = {
    name,
    image: `registry.example.com/${name}`,
    // Without a command, Tekton would ask the registry for the image's own.
    command: [name],
    env: STEERING.map((param) => ({ name: param, value: `$(params.${param})` })),
  };
  const params = STEERING.map((param) => ({ name: param, type: 'string', default: '' }));
  return {
    apiVersion: 'tekton.dev/v1',
    kind: 'Pipeline',
    metadata: { name },
    spec: {
      params,
      workspaces: [{ name: 'workspace', optional: true }],
      tasks: [
        {
          name,
          params: step.env,
          taskSpec: { params, results: declared, steps: [step] },
        },
      ],
      results: declared.map((result) => ({
        ...result,
        value: `$(tasks.${name}.results.${result.name}${result.type === 'array' ? '[*]' : ''})`,
      })),
    },
  };
}
