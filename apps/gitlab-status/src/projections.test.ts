import { expect, it } from 'vitest';
import { deployment } from './decisions/release.fixture.ts';
import { leanPod, leanWorkload } from './projections.ts';

it('caches no environment, header, annotation or volume, which may be large or secret', () => {
  const [workload, pod] = deployment('webservice');
  for (const { spec } of [pod, workload.spec.template]) {
    spec.volumes = [{ name: 'private' }];
    Object.assign(spec.containers[0], {
      args: ['private'],
      env: [
        { name: 'TOKEN', value: 'private' },
        { name: 'BYPASS_SCHEMA_VERSION', value: 'true' },
      ],
      readinessProbe: { httpGet: { path: '/-/readiness', port: 8080, httpHeaders: ['private'] } },
    });
  }
  pod.metadata.annotations = workload.metadata.annotations = { applied: 'private' };
  pod.status.containerStatuses[0].lastState = { terminated: { exitCode: 1, message: 'private' } };

  for (const cached of [leanPod(pod), leanWorkload(workload)].map((each) => JSON.stringify(each))) {
    expect(cached).not.toContain('private');
    expect(cached).toMatch(/BYPASS_SCHEMA_VERSION.*\/-\/readiness/);
  }
});

it('caches nothing but the name of a workload that belongs to no release', () => {
  const [workload] = deployment('shop', { labels: { app: 'shop' } });
  expect(leanWorkload(workload)).toEqual({
    kind: 'Deployment',
    metadata: { namespace: 'ns', name: 'shop', uid: 'shop' },
  });
});
