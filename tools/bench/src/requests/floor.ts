// The floor for requests: the seven writes that each one needs, with no cache, queue, check or retry.
import { readFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { parseArgs } from 'node:util';
import type { InternalRequest } from '@keelson/api-konflux';
import { type Stored, timestamp } from '@keelson/kube';
import { RawApi, follow } from '@keelson/servers';
import { load } from 'js-yaml';
import pMap from 'p-map';

interface Kubeconfig {
  clusters: [{ cluster: { server: string; 'certificate-authority-data': string } }];
  users: [{ user: { token: string } }];
}

function connect(path = ''): RawApi {
  const { clusters, users } = load(readFileSync(path, 'utf8')) as Kubeconfig;
  const { server, 'certificate-authority-data': ca } = clusters[0].cluster;
  return new RawApi({ server, ca: atob(ca), token: users[0].user.token });
}

async function onChange(
  api: RawApi,
  path: string,
  type: string,
  act: (object: Stored) => unknown,
): Promise<void> {
  const { metadata } = await api.get<Stored>(`${path}?limit=1`);
  await follow<Stored>(
    api,
    { path, resourceVersion: metadata.resourceVersion },
    (event) => {
      if (event.type === type) act(event.object);
    },
    (error) => jobs.destroy(error),
  );
}

const { env } = process;
const { values: flags } = parseArgs({ strict: false });
const remote = connect(String(flags['remote-cluster-config-file']));
const local = connect(env.KUBECONFIG);
const jobs = new PassThrough({ objectMode: true });
const runs = `/apis/tekton.dev/v1/namespaces/${env.SERVICE_NAMESPACE ?? ''}/pipelineruns`;
const services = 'internal-services.appstudio.openshift.io';
const started = new Map<string, Promise<string>>();

const succeeded = (status: string, reason: string): object[] => [
  { type: 'Succeeded', status, reason, message: '', lastTransitionTime: timestamp() },
];

/** Returns the request's path. */
async function start({ metadata, spec }: Stored<InternalRequest>): Promise<string> {
  const { namespace, name, uid } = metadata;
  const path = `/apis/appstudio.redhat.com/v1alpha1/namespaces/${namespace}/internalrequests/${name}`;
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const run = await local.post<Stored>(runs, {
    apiVersion: 'tekton.dev/v1',
    kind: 'PipelineRun',
    metadata: {
      name: uid,
      labels: { [`${services}/name`]: name, [`${services}/namespace`]: namespace },
      annotations: { 'operator-sdk/primary-resource': `${namespace}/${name}` },
    },
    spec: {
      status: 'PipelineRunPending',
      pipelineRef: spec?.pipeline.pipelineRef,
      params: Object.entries(spec?.params ?? {}).map(([key, value]) => ({ name: key, value })),
      workspaces: [{ name: 'workspace', volumeClaimTemplate: { spec: claim } }],
    },
  });
  const finalizers = [`${services}/pipelinerun-cleanup`];
  const annotations = { 'keelson.dev/run-uid': run.metadata.uid };
  await remote.patch(path, { metadata: { finalizers, annotations } });
  const conditions = succeeded('False', 'Running');
  const status = { conditions, startTime: timestamp(), pipelineRun: `runs/${uid}` };
  await remote.patch(`${path}/status`, { status });
  await local.patch(`${runs}/${uid}`, { spec: { status: null } });
  return path;
}

async function finish(path: string, run: string): Promise<void> {
  const conditions = succeeded('True', 'Succeeded');
  const status = { conditions, completionTime: timestamp(), results: { result: 'Success' } };
  await remote.patch(`${path}/status`, { status });
  await local.delete(`${runs}/${run}`);
  await remote.patch(path, { metadata: { finalizers: null } });
}

await onChange(local, runs, 'MODIFIED', (run) => {
  const { name } = run.metadata;
  if ('status' in run) void started.get(name)?.then((path) => jobs.write(() => finish(path, name)));
});
const requests = '/apis/appstudio.redhat.com/v1alpha1/internalrequests';
await onChange(remote, requests, 'ADDED', (request) =>
  jobs.write(() => {
    const starting = start(request as Stored<InternalRequest>);
    started.set(request.metadata.uid, starting);
    return starting;
  }),
);
console.log('Watching');
await pMap(jobs as AsyncIterable<() => Promise<unknown>>, (job) => job(), {
  concurrency: Number(env.FLOOR_CONCURRENCY),
});
