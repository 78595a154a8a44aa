import { randomUUID } from 'node:crypto';
import type { PipelineSpec } from '@keelson/bus';
import type { Order } from './route.ts';

export interface OrderOptions {
  readonly namespace?: string;
  readonly resolver?: string;
  readonly resolverParam?: Record<string, string>;
  readonly gitUrl?: string;
  readonly gitRevision?: string;
  readonly param?: Record<string, string>;
  readonly label?: Record<string, string>;
  readonly serviceAccount?: string;
  readonly pipelineTimeout?: string;
  readonly tasksTimeout?: string;
  readonly finallyTimeout?: string;
  readonly key?: string;
}

function pipelineRef(
  pipeline: string | undefined,
  { resolver, resolverParam, gitUrl, gitRevision }: OrderOptions,
): PipelineSpec['pipeline']['pipelineRef'] {
  const ref = (
    by: string,
    params: Record<string, string | undefined>,
  ): ReturnType<typeof pipelineRef> => ({
    resolver: by,
    params: Object.entries({ ...params, ...resolverParam }).flatMap(([name, value]) =>
      value === undefined ? [] : [{ name, value }],
    ),
  });
  if (gitRevision && !gitUrl) throw new Error('--git-revision needs --git-url');
  if (resolver) {
    if (!pipeline && !gitUrl) return ref(resolver, {});
    throw new Error('with --resolver, name the pipeline by --resolver-param alone');
  }
  if (!pipeline) throw new Error('name a pipeline: see keelson request --help');
  return gitUrl
    ? ref('git', { url: gitUrl, revision: gitRevision, pathInRepo: pipeline })
    : ref('cluster', { name: pipeline });
}

export function orderFrom(pipeline: string | undefined, options: OrderOptions): Order {
  const { pipelineTimeout, tasksTimeout, finallyTimeout, param, serviceAccount } = options;
  const timeouts = { pipeline: pipelineTimeout, tasks: tasksTimeout, finally: finallyTimeout };
  if (options.key === '') throw new Error('--key is empty: give it a value, or leave it out');
  return {
    namespace: options.namespace,
    key: options.key ?? randomUUID(),
    labels: options.label ?? {},
    spec: {
      pipeline: { pipelineRef: pipelineRef(pipeline, options) },
      params: param,
      serviceAccount,
      ...(Object.values(timeouts).some(Boolean) && { timeouts }),
    },
  };
}
