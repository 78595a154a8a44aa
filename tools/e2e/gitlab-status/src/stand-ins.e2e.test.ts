import { once } from 'node:events';
import { createServer } from 'node:http';
import { Job, Pod } from '@keelson/api-workloads';
import { describe, it } from 'vitest';
import {
  deployment,
  gitlab,
  migrations,
  release,
  sidekiq,
  webservice,
} from './manifests.fixture.ts';
import { useWorld } from './world.fixture.ts';

const world = useWorld();

describe.concurrent('the stand-ins', () => {
  it('bring up a DaemonSet, and fail a Job that never restarts', async ({ expect }) => {
    const site = await world.site();
    const {
      metadata,
      spec: { selector, template },
    } = deployment('agent');
    const job = migrations({ app: 'report' });
    job.spec.template.spec.restartPolicy = 'Never';
    job.spec.backoffLimit = 0;
    site.pods({ labels: { app: 'report' } }, 'Failed');
    await site.apply(
      { apiVersion: 'apps/v1', kind: 'DaemonSet', metadata, spec: { selector, template } },
      job,
    );
    await world.cluster.kubectl([
      '-n',
      site.namespace,
      'wait',
      '--for=jsonpath={.status.numberAvailable}=1',
      'daemonset/gitlab-agent',
      '--timeout=60s',
    ]);
    const failed = await world.cluster.waitForCondition(Job, site.ref(job.metadata.name), {
      type: 'Failed',
    });
    expect(failed.status.failed).toBe(1);
  });

  it('give an IP only to webservice pods, and only on loopback', async ({ expect }) => {
    const site = await world.site();
    await site.install(release(), gitlab());
    const pods = await world.cluster.list(Pod, site);
    expect(
      pods
        .filter(({ status }) => status.podIP)
        .map(({ metadata, status }) => [metadata.labels.app, status.podIP]),
    ).toEqual([['webservice', expect.stringMatching(/^(127\.|::1$)/)]]);
  });

  it("never lead the probe to another program that has the pod's port", async ({
    expect,
    onTestFinished,
  }) => {
    const site = await world.site();
    let requests = 0;
    const stranger = createServer((_, response) => response.end(String(requests++)));
    await once(stranger.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void stranger.close());
    const web = webservice();
    web.spec.template.spec.containers[0].ports[0].containerPort = stranger.address().port;
    await site.install(migrations(), web, sidekiq(), gitlab());
    expect(requests).toBe(0);
  });
});
