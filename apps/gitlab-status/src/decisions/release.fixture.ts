import { backgroundCondition } from './background-migrations.ts';
import { assemble } from './installation.ts';
import { judge } from './status.ts';

export const STARTED = '2026-03-01T10:00:00Z';
export const NOW = new Date('2026-03-02T12:00:00Z');

export const passed = ['Database', 'Redis', 'Gitaly'].map((name) => ({ name, result: 'Passed' }));

export const failing = (backend, message = 'refused') =>
  passed.map((check) => (check.name === backend ? { ...check, result: 'Failed', message } : check));

export const waitingFor = (reason, message?) => ({ state: { waiting: { reason, message } } });

const podSpec = (container, tag, extra = {}) => ({
  containers: [
    { name: container, image: `registry.example.com:5000/${container}:${tag}`, ...extra },
  ],
});

/** `true` is a Ready pod. An object is the status of an unready one's container, or `{init}`'s. */
function pod(owner, index, wanted, tag?) {
  const { template } = owner.spec;
  const container = template.spec.containers[0];
  const ready = wanted === true;
  const { init, scheduled, ...status } = ready
    ? { state: { running: { startedAt: STARTED } } }
    : wanted;
  const name = `${owner.metadata.name}-${index}`;
  const reference =
    owner.kind === 'Deployment'
      ? { kind: 'ReplicaSet', name: `${owner.metadata.name}-abc`, uid: 'replica-set' }
      : { kind: owner.kind, name: owner.metadata.name, uid: owner.metadata.uid };
  return {
    kind: 'Pod',
    metadata: {
      namespace: owner.metadata.namespace,
      name,
      uid: `pod-${name}`,
      labels: { ...owner.metadata.labels, 'pod-template-hash': 'abc' },
      ownerReferences: [{ ...reference, controller: true }],
    },
    spec: structuredClone(tag ? podSpec(container.name, tag) : template.spec),
    status: {
      phase: 'Running',
      conditions: [
        { type: 'Ready', status: ready ? 'True' : 'False' },
        { type: 'PodScheduled', status: 'True', ...scheduled },
      ],
      initContainerStatuses: init ? [{ ready: false, restartCount: 0, ...init }] : [],
      containerStatuses: [{ name: container.name, ready, restartCount: 0, ...status }],
    },
  };
}

/** A Deployment or StatefulSet, then its pods, with the counts that its controller would write. */
function workload(kind, app, options = {}) {
  const { name = app, pods = [true], tag = 'v18.9.1', podTags = [], spec, status } = options;
  const labels = options.labels ?? { app, release: 'gitlab' };
  const ready = pods.filter((each) => each === true).length;
  const owner = {
    kind,
    metadata: { namespace: options.namespace ?? 'ns', name, uid: name, generation: 1, labels },
    spec: {
      replicas: pods.length,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: podSpec(app, tag) },
      ...spec,
    },
    status: {
      observedGeneration: 1,
      replicas: pods.length,
      updatedReplicas: pods.length - podTags.length,
      readyReplicas: ready,
      availableReplicas: ready,
      conditions: [{ type: 'Available', status: 'True' }],
      ...status,
    },
  };
  return [owner, ...pods.map((wanted, index) => pod(owner, index, wanted, podTags[index]))];
}

export const deployment = (app, options?) => workload('Deployment', app, options);
export const statefulSet = (app, options?) => workload('StatefulSet', app, options);

export function daemonSet(app, options = {}) {
  const [owner, ...pods] = workload('DaemonSet', app, options);
  const { replicas, readyReplicas, updatedReplicas } = owner.status;
  delete owner.spec.replicas;
  owner.status = {
    observedGeneration: 1,
    desiredNumberScheduled: replicas,
    currentNumberScheduled: replicas,
    updatedNumberScheduled: updatedReplicas,
    numberReady: readyReplicas,
    numberAvailable: readyReplicas,
  };
  return [owner, ...pods];
}

export function job(outcome, options = {}) {
  const {
    name = 'migrations-a',
    created = STARTED,
    tag = 'v18.9.1',
    pods = [],
    env,
    labels,
    spec,
  } = options;
  const owner = {
    kind: 'Job',
    metadata: {
      namespace: 'ns',
      name,
      uid: name,
      creationTimestamp: created,
      labels: { app: 'migrations', release: 'gitlab', ...labels },
    },
    spec: { template: { spec: podSpec('migrations', tag, { env }) }, ...spec },
    status: {
      failed: 2,
      conditions: outcome
        ? [{ type: outcome, status: 'True', reason: 'BackoffLimitExceeded' }]
        : [],
    },
  };
  return [owner, ...pods.map((wanted, index) => pod(owner, index, wanted))];
}

/** A healthy release, with some of its parts replaced or added. */
export const release = (parts = {}) =>
  Object.values({
    webservice: deployment('webservice'),
    sidekiq: deployment('sidekiq'),
    gitaly: statefulSet('gitaly'),
    migrations: job('Complete'),
    ...parts,
  }).flat();

/** Parts for a release in which neither a Job nor Rails has checked the schema. */
export function unchecked() {
  const parts = { webservice: deployment('webservice'), sidekiq: deployment('sidekiq') };
  for (const [, { spec }] of Object.values(parts)) {
    spec.initContainers = [
      { name: 'dependencies', env: [{ name: 'BYPASS_SCHEMA_VERSION', value: 'true' }] },
    ];
  }
  return { ...parts, migrations: [] };
}

export const gitlabWith = (spec?, status?) => ({
  metadata: { name: 'gitlab', namespace: 'ns', generation: 1 },
  spec,
  status,
});

export function statusOf(objects, options = {}) {
  const {
    spec,
    status,
    checks = passed,
    background = backgroundCondition([]),
    now = NOW,
  } = options;
  const gitlab = gitlabWith(spec, status);
  return judge(gitlab, { installation: assemble(gitlab, objects), checks, background }, now);
}

export const conditionOf = (status, type) => status.conditions.find((each) => each.type === type);
export const componentOf = (status, name) =>
  status.componentStatuses.find((each) => each.name === name);

/** Each condition as `status reason`, and each component as `running` or its reason. */
export const outline = (status) => ({
  version: status.version,
  ...Object.fromEntries(status.conditions.map((c) => [c.type, `${c.status} ${c.reason}`])),
  ...Object.fromEntries(
    status.componentStatuses.map((c) => [c.name, c.waiting?.reason ?? 'running']),
  ),
});
