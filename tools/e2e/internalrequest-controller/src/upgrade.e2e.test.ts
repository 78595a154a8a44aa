import { createHash } from 'node:crypto';
import { InternalRequest } from '@keelson/api-konflux';
import { PipelineRun } from '@keelson/api-tekton';
import { keyOf, timestamp } from '@keelson/kube';
import { CLI } from '@keelson/sandbox';
import { run as runCommand } from '@keelson/servers';
import { load } from 'js-yaml';
import { expect, it } from 'vitest';
import {
  CATALOG,
  conditionOf,
  CONFIG,
  FINALIZER,
  git,
  held,
  SERVICE_NAMESPACE,
  useWorld,
} from './world.fixture.ts';

const world = useWorld();

const FORK = 'https://git.example.com/release/fork.git';
const params = { ...held, taskGitUrl: FORK, taskGitRevision: 'refs/pull/7/head' };

/** Writes what the release with open lists did: a run that starts at once, and no claim on it. */
async function startedByLastRelease(namespace, name, { recorded }) {
  const request = await world.submit({ params }, { namespace, name, finalizers: [FINALIZER] });
  const { uid } = request.metadata;
  const { metadata: run } = await world.local.create({
    apiVersion: PipelineRun.apiVersion,
    kind: PipelineRun.kind,
    metadata: {
      name: `internalrequest-${createHash('sha256').update(uid).digest('hex').slice(0, 20)}`,
      namespace: SERVICE_NAMESPACE,
      labels: {
        'internal-services.appstudio.openshift.io/name': name,
        'internal-services.appstudio.openshift.io/namespace': namespace,
        'pipelines.appstudio.openshift.io/type': 'release',
      },
      annotations: {
        'operator-sdk/primary-resource': keyOf(request),
        'operator-sdk/primary-resource-type': 'InternalRequest.appstudio.redhat.com',
        'keelson.dev/request-uid': uid,
        'keelson.dev/controller': 'b548bb9d.redhat.com',
        'keelson.dev/remote-cluster': world.remote.proxy.url,
      },
    },
    spec: { ...git(), params: Object.entries(params).map(([name, value]) => ({ name, value })) },
  });
  if (recorded) {
    const now = timestamp();
    await world.hub.patchStatus(InternalRequest, request.metadata, {
      conditions: [
        {
          type: 'Succeeded',
          status: 'False',
          reason: 'Running',
          message: '',
          lastTransitionTime: now,
        },
      ],
      startTime: now,
      pipelineRun: keyOf(run),
    });
  }
  return { request, run };
}

it('an upgrade to closed lists and caps stops no run, and the printed lists let the same work go on', async ({
  onTestFinished,
}) => {
  onTestFinished(() =>
    Promise.all([
      world.configure(),
      world.service.upgrade({ allowedRevisions: ['main'], maxConcurrentRunsPerNamespace: 100 }),
    ]),
  );
  const namespace = await world.hub.createNamespace('tenant');
  await world.service.stop();
  await world.configure({ allowedGitResolverURLs: undefined });
  const inFlight = [
    await startedByLastRelease(namespace, 'running', { recorded: true }),
    await startedByLastRelease(namespace, 'just-created', { recorded: false }),
  ];
  await world.service.upgrade({ allowedRevisions: [], maxConcurrentRunsPerNamespace: 1 });

  const submit = (name, more) =>
    world.submit({ params: { ...params, standInSeconds: '0', ...more } }, { namespace, name });
  const outcomeOf = async (request) => conditionOf(await world.settled(request)).reason;
  expect(await outcomeOf(await submit('too-early'))).toBe('Rejected');
  expect(await outcomeOf(await submit('stranger', { taskGitUrl: `${FORK}2` }))).toBe('Rejected');
  for (const { request } of inFlight) await world.running(request);
  for (const { request, run } of inFlight) {
    world.tekton.finish(run);
    expect((await world.settled(request)).status.results).toEqual({ result: 'Success' });
    const writes = world.service.proxy.writes.filter(({ name }) => name === run.name);
    expect(writes.map(({ verb }) => verb)).toEqual(['delete']);
  }

  const print = (part) =>
    runCommand(process.execPath, [CLI, 'allow-lists', '-n', namespace, '-o', part], {
      env: { KUBECONFIG: world.hub.kubeconfig },
    });
  const [config, values] = await Promise.all(['config', 'values'].map(print));
  expect([load(config), load(values)]).toEqual([
    { spec: { allowList: [namespace], allowedGitResolverURLs: [CATALOG, FORK] } },
    {
      allowedResolvers: ['git'],
      allowedRevisions: ['main', 'refs/pull/7/head'],
      allowedServiceAccounts: ['default'],
    },
  ]);
  const target = ['internalservicesconfig', CONFIG.name, '-n', CONFIG.namespace];
  await world.local.kubectl(['patch', ...target, '--type=merge', '--patch', config]);
  await world.service.upgrade(load(values));
  expect(await outcomeOf(await submit('in-time'))).toBe('Succeeded');
});
