import { PipelineRun } from '@keelson/api-tekton';
import { freePort } from '@keelson/servers';
import type { SandboxCluster } from '@keelson/testing';
import { dump } from 'js-yaml';
import type { TektonBackEnd } from '../stand-ins/tekton/back-end.ts';
import { CATALOG, manifestOf, pathOf, PIPELINES } from '../stand-ins/tekton/catalog.ts';
import { playTaskPods } from '../stand-ins/tekton/task-pods.ts';
import { serveRepository } from './git-server.ts';
import { installManifests } from './manifests.ts';
import { RealProgram } from './program.ts';
import { routeWebhooks } from './webhooks.ts';

const NAMESPACE = 'tekton-pipelines';
const WEBHOOK = 'tekton-pipelines-webhook';
/** They only go into pods, and the kubelet stand-in pulls nothing. */
const IMAGE_FLAGS = [
  'entrypoint-image',
  'nop-image',
  'sidecarlogresults-image',
  'workingdirinit-image',
  'shell-image',
  'shell-image-win',
].map((flag) => `-${flag}=registry.example.com/tekton/${flag}`);

/** Tekton's own webhook, controller and resolvers, each under the account of its release. */
export async function startRealTekton(cluster: SandboxCluster): Promise<TektonBackEnd> {
  const files = PIPELINES.map((each) => ({
    path: pathOf(each),
    text: dump(manifestOf(each), { noRefs: true }),
  }));
  const [gitEnv] = await Promise.all([
    serveRepository(cluster, CATALOG, files),
    installManifests(cluster, 'tekton/manifests/release.yaml'),
    // Tekton makes no pod for an account that does not exist, `default` included.
    cluster.startControllers(['serviceaccount-controller']),
  ]);

  const { port } = await routeWebhooks(cluster, { namespace: NAMESPACE, name: WEBHOOK });
  await runProgram(cluster, 'webhook', { env: { WEBHOOK_PORT: String(port) } });
  await cluster.until("Tekton's webhook is being called", () => webhookWorks(cluster));

  const [controller] = await Promise.all([
    runProgram(cluster, 'controller', { args: IMAGE_FLAGS }),
    runProgram(cluster, 'resolvers', { namespace: `${NAMESPACE}-resolvers`, env: gitEnv }),
  ]);
  return {
    finish: await playTaskPods(cluster),
    pause() {
      controller.process.signal('SIGSTOP');
      return () => controller.process.signal('SIGCONT');
    },
  };
}

async function runProgram(
  cluster: SandboxCluster,
  name: 'webhook' | 'controller' | 'resolvers',
  {
    namespace = NAMESPACE,
    args = [],
    env,
  }: { namespace?: string; args?: string[]; env?: NodeJS.ProcessEnv },
): Promise<RealProgram> {
  const program = await RealProgram.run(cluster, {
    file: `tekton/${name}`,
    namespace,
    serviceAccount: `tekton-pipelines-${name}`,
    args: () => args,
    env: {
      SYSTEM_NAMESPACE: namespace,
      CONFIG_LEADERELECTION_NAME: `config-leader-election-${name}`,
      METRICS_DOMAIN: 'tekton.dev/pipeline',
      METRICS_PROMETHEUS_HOST: '127.0.0.1',
      METRICS_PROMETHEUS_PORT: String(await freePort()),
      PROFILING_PORT: String(await freePort()),
      PROBES_PORT: String(await freePort()),
      // At Tekton's own 20 calls a second, a test of 30 runs would mostly wait.
      KUBE_API_QPS: '100',
      KUBE_API_BURST: '100',
      ...env,
    },
  });
  await program.process.waitFor(`Tekton's ${name} has started`, () =>
    program.process.log().includes('Started workers'),
  );
  return program;
}

/** The webhook writes its own rules and certificate, and until then every run is let in. */
async function webhookWorks({ plane }: SandboxCluster): Promise<boolean> {
  const { apiVersion, kind, plural } = PipelineRun;
  const create = (name: string): Promise<PipelineRun> =>
    plane.api.post(`/apis/${apiVersion}/namespaces/default/${plural}?dryRun=All`, {
      apiVersion,
      kind,
      metadata: { name },
      spec: { pipelineRef: { name } },
    });
  const isDefaulted = (await create('sound')).spec?.timeouts !== undefined;
  const refusal = await create('x'.repeat(64)).catch(String);
  return isDefaulted && typeof refusal === 'string' && refusal.includes('denied the request');
}
