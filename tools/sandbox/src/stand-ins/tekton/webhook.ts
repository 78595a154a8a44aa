import { PipelineRun } from '@keelson/api-tekton';
import type { SandboxCluster } from '@keelson/testing';
import { serveWebhook } from '../admission.ts';
import { objectionsTo } from './validation.ts';

/** A stand-in for Tekton's PipelineRun webhook, whose refusals reach clients just as Tekton's do. */
export function startWebhook(cluster: SandboxCluster): Promise<void> {
  return serveWebhook(cluster, {
    name: 'validation.webhook.pipeline.tekton.dev',
    kind: PipelineRun,
    objection({ object, oldObject }) {
      const objections = objectionsTo(object, oldObject ?? undefined);
      return objections.length > 0 ? `validation failed: ${objections.join('\n')}` : undefined;
    },
    refused: { metadata: { name: 'x'.repeat(64) } },
  });
}
