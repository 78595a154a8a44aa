import { expect, it } from 'vitest';
import { assemble } from '../decisions/installation.ts';
import { deployment, gitlabWith, release } from '../decisions/release.fixture.ts';
import { planProbe } from './plan.ts';

const ports = [{ name: 'http-webservice', containerPort: 8080 }];

function plan({ container = { ports }, ips = ['10.0.0.1'], pods = [true], probe } = {}) {
  const webservice = deployment('webservice', { pods });
  webservice.slice(1).forEach((pod, index) => {
    pod.status.podIP = ips[index];
    Object.assign(pod.spec.containers[0], container);
  });
  const gitlab = { metadata: { name: 'gitlab', namespace: 'ns' }, spec: { probe } };
  return planProbe(gitlab, assemble(gitlab, release({ webservice })));
}

const kubelets = (path, more?) => ({ httpGet: { path, port: 8080, ...more } });

it.each([
  ['http://10.0.0.1:8080', {}],
  ['http://[fd00::1]:8080', { ips: ['fd00::1'] }],
  ['http://10.0.0.2:8080', { ips: ['10.0.0.1', '10.0.0.2'], pods: [{}, true] }],
  [
    'http://10.0.0.1:8080/git',
    { container: { ports, readinessProbe: kubelets('/git/-/readiness') } },
  ],
  [
    'http://10.0.0.1:8080/git',
    { container: { ports, livenessProbe: kubelets('/git/-/liveness') } },
  ],
  [
    'https://10.0.0.1:8081',
    { container: { readinessProbe: kubelets('/-/readiness', { port: 8081, scheme: 'HTTPS' }) } },
  ],
  [
    'http://10.0.0.1:8080',
    { container: { ports, readinessProbe: kubelets('/-/readiness', { host: 'example.com' }) } },
  ],
  [
    'http://10.0.0.1:8080',
    { container: { ports, readinessProbe: kubelets('@example.com/-/readiness') } },
  ],
  [
    'http://10.0.0.1:8080',
    { container: { ports, readinessProbe: kubelets('/admin?x=/-/readiness') } },
  ],
])('aims at %s for %j', (base, options) => {
  expect(plan(options).urls).toEqual([`${base}/-/readiness?all=1`]);
});

it.each([
  ['enabled is false', { probe: { enabled: false } }],
  ['no webservice pod is Ready', { pods: [{}] }],
  ['has an IP and a web port', { ips: [] }],
  ['has an IP and a web port', { ips: ['example.com'] }],
  ['has an IP and a web port', { container: {} }],
])('does not probe, saying "%s", for %j', (words, options) => {
  expect(plan(options)).toEqual({ skipped: expect.stringContaining(words) });
});

it('probes every 30 s unless told otherwise', () => {
  expect(plan().intervalMs).toBe(30_000);
  expect(plan({ probe: { interval: '1m30s' } }).intervalMs).toBe(90_000);
});

it('asks anew when a bundled backend is deleted', () => {
  const webservice = deployment('webservice');
  webservice[1].status.podIP = '10.0.0.1';
  webservice[1].spec.containers[0].ports = ports;
  const occasion = (parts) =>
    planProbe(gitlabWith(), assemble(gitlabWith(), release({ webservice, ...parts }))).occasion;
  expect(occasion({ gitaly: [] })).not.toEqual(occasion({}));
});
