import { ConfigMap } from '@keelson/api-core';
import { WorkBundle } from '@keelson/api-keelson';
import { ManagedCluster, ManifestWork, Placement } from '@keelson/api-ocm';
import { CallError } from '@keelson/bus';
import { expect, it } from 'vitest';
import { app, configMap, namespace, oneAtATime, shop, Stage } from './stage.fixture.ts';

const three = { a: {}, b: {}, c: {} };
const canaryFirst = { mandatoryDecisionGroups: [{ groupName: 'canary' }] };
const selecting = (env) => ({ clusterSelector: { matchLabels: { env } } });
const GITLAB = { kind: 'GitLab', namespace: 'gitlab', name: 'gitlab' };

/**
 * Plays steps, each `[what happens, how, seconds that then go by]`, and compares every write of a
 * work, every change of condition and the rows at rest with the recording. It plays them twice:
 * a restart after each step must make no difference.
 */
function scenario(name, clusters, script, { survivesRestarts = true } = {}) {
  it.for(survivesRestarts ? ['', ', restarted after each step'] : [''])(
    `${name}%s`,
    async (restarts) => {
      const stage = new Stage(clusters);
      const lines = [];
      for (const [title, act, seconds = 0] of script(stage)) {
        act?.();
        const written = await stage.run(seconds);
        lines.push(title, ...written.map((line) => `  ${line}`), `  = ${stage.rows()}`.trimEnd());
        if (!restarts) continue;
        const before = stage.hub.get(WorkBundle, shop);
        stage.restart();
        expect(await stage.run(), title).toEqual([]);
        expect(stage.hub.get(WorkBundle, shop), title).toEqual(before);
      }
      const file = `recordings/${name.toLowerCase().replaceAll(/\W+/g, '-')}.txt`;
      await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot(file);
    },
  );
}

scenario('All at once', three, (stage) => [
  ['install', () => stage.create({ manifests: [...app('v1'), configMap('old', 'v1')] })],
  ['upgrade, and drop an object', () => stage.change({ manifests: app('v2') })],
  ['d joins', () => stage.join('d')],
  ['a day goes by', undefined, 86_400],
  [
    'b goes silent, and the bundle is deleted',
    () => {
      stage.agents.b = 'silent';
      stage.hub.delete(WorkBundle, shop);
    },
  ],
  ['b answers', () => delete stage.agents.b],
]);

scenario('A soak', { a: {}, b: {} }, (stage) => [
  [
    'install',
    () =>
      stage.create({ manifests: app('v1'), rolloutStrategy: oneAtATime({ minSuccessTime: '1m' }) }),
    59,
  ],
  ['a loses its object', () => (stage.agents.a = 'missing'), 10],
  ['it is back for 59 s', () => delete stage.agents.a, 59],
  ['one more second', undefined, 1],
  ['one more minute', undefined, 60],
]);

scenario('A bad revision', three, (stage) => [
  [
    'install',
    () =>
      stage.create({
        manifests: app('v1'),
        rolloutStrategy: oneAtATime({ progressDeadline: '5m' }),
      }),
  ],
  [
    'b refuses v2',
    () => {
      stage.agents.b = 'refuses v2';
      stage.change({ manifests: app('v2') });
    },
  ],
  ['the deadline passes', undefined, 300],
  [
    'go back, with a long soak',
    () =>
      stage.change({ manifests: app('v1'), rolloutStrategy: oneAtATime({ minSuccessTime: '1h' }) }),
  ],
  ['d joins, and is not going back', () => stage.join('d')],
  [
    'v3 takes over',
    () =>
      stage.change({ manifests: app('v3'), rolloutStrategy: oneAtATime({ minSuccessTime: '0' }) }),
  ],
]);

scenario('A failure budget', three, (stage) => [
  [
    'install, with a and b silent',
    () => {
      stage.agents = { a: 'silent', b: 'silent' };
      stage.create({
        manifests: app('v1'),
        rolloutStrategy: oneAtATime({ progressDeadline: '1m', maxFailures: 1 }),
      });
    },
    59,
  ],
  ["a's deadline passes", undefined, 1],
  ["b's deadline passes", undefined, 60],
  ['retry', () => stage.annotate({ 'keelson.dev/retry': '1' }), 59],
  ['both answer', () => (stage.agents = {})],
]);

scenario('Illness after a rollout', { a: {}, b: {} }, (stage) => [
  [
    'install',
    () =>
      stage.create({
        manifests: app('v1'),
        rolloutStrategy: oneAtATime({ progressDeadline: '1m' }),
      }),
    600,
  ],
  ['b loses its object', () => (stage.agents.b = 'missing'), 59],
  ['the deadline passes', undefined, 1],
  ['suspend', () => stage.change({ suspend: true })],
  ['b recovers', () => delete stage.agents.b],
  ['b goes offline', () => stage.online('b', false)],
  ['a goes offline', () => stage.online('a', false)],
]);

scenario('A suspension', { a: {}, b: {} }, (stage) => [
  [
    'install',
    () =>
      stage.create({
        manifests: app('v1'),
        rolloutStrategy: oneAtATime({ progressDeadline: '1m' }),
      }),
  ],
  ['suspend', () => stage.change({ suspend: true })],
  ['upgrade', () => stage.change({ manifests: app('v2') })],
  [
    'resume, with a silent',
    () => {
      stage.agents.a = 'silent';
      stage.change({ suspend: false });
    },
    59,
  ],
  ['suspend for an hour', () => stage.change({ suspend: true }), 3600],
  ['resume', () => stage.change({ suspend: false }), 59],
  ['a answers', () => delete stage.agents.a],
]);

scenario('Decision groups', { ...three, d: {} }, (stage) => {
  const groups = (groupName) => ({
    type: 'ProgressivePerGroup',
    progressivePerGroup: { mandatoryDecisionGroups: [{ groupName }] },
  });
  const decided = { canary: ['d'], first: ['a', 'b'], second: ['c'] };
  return [
    [
      'install with no Placement',
      () =>
        stage.create({
          manifests: app('v1'),
          targets: { placementRef: { name: 'prod' } },
          rolloutStrategy: groups('canery'),
        }),
    ],
    ['it is deciding', () => stage.place(decided, { settled: false })],
    ['it has decided', () => stage.place(decided)],
    [
      'mend the name, with a and d silent',
      () => {
        stage.agents = { a: 'silent', d: 'silent' };
        stage.change({ rolloutStrategy: groups('canary') });
      },
    ],
    ['d answers', () => delete stage.agents.d],
    ['a answers', () => delete stage.agents.a],
    [
      'c is in no decision for a while',
      () => stage.place({ ...decided, second: [] }, { settled: false }),
      600,
    ],
    [
      'the Placement is deleted',
      () => stage.hub.delete(Placement, { namespace, name: 'prod' }),
      600,
    ],
  ];
});

scenario('Offline clusters', three, (stage) => [
  [
    'install',
    () =>
      stage.create({
        manifests: app('v1'),
        targets: stage.place({ canary: ['c'], rest: ['a', 'b'] }),
        rolloutStrategy: oneAtATime(canaryFirst),
      }),
  ],
  [
    'a and the canary go offline, and the Placement drops them',
    () => {
      for (const name of ['a', 'c']) stage.online(name, false);
      stage.place({ canary: [], rest: ['b'] });
    },
    600,
  ],
  ['upgrade', () => stage.change({ manifests: app('v2') })],
  [
    'the canary is back',
    () => {
      stage.online('c', true);
      stage.place({ canary: ['c'], rest: ['b'] });
    },
  ],
  [
    'a is back',
    () => {
      stage.online('a', true);
      stage.place({ canary: ['c'], rest: ['a', 'b'] });
    },
  ],
  [
    'v3 passes the canary and a, and fails on b',
    () => {
      stage.agents.b = 'refuses v3';
      stage.change({ manifests: app('v3') });
    },
  ],
  [
    'the canary goes offline, and the bundle goes back',
    () => {
      stage.online('c', false);
      stage.change({ manifests: app('v2') });
    },
  ],
]);

scenario('A typo in the selector', { a: {}, b: {}, c: { env: 'prod2' } }, (stage) => [
  ['install', () => stage.create({ manifests: app('v1') })],
  ['select nothing', () => stage.change({ targets: selecting('prdo') }), 600],
  [
    'confirm an older generation',
    () => stage.annotate({ 'keelson.dev/confirm-removal': '1' }),
    600,
  ],
  [
    'select a stranger',
    () => stage.change({ targets: { ...selecting('prod2'), maxRemovals: 9 } }),
    600,
  ],
  ['mend it', () => stage.change({ targets: selecting('prod') })],
]);

scenario('Removals', { ...three, d: {} }, (stage) => [
  ['install', () => stage.create({ manifests: app('v1') })],
  ['a is deselected', () => stage.label('a', { env: 'retired' }), 59],
  ['its grace period ends while suspended', () => stage.change({ suspend: true }), 600],
  ['resume', () => stage.change({ suspend: false })],
  [
    'b and c are deselected',
    () => ['b', 'c'].forEach((name) => stage.label(name, { env: 'retired' })),
    30,
  ],
  ['confirm', () => stage.annotate({ 'keelson.dev/confirm-removal': '3' })],
  ['their grace period ends', undefined, 30],
  ['the last one is deselected', () => stage.label('d', { env: 'retired' }), 600],
  [
    'the spent confirmation is put back',
    () => stage.annotate({ 'keelson.dev/confirm-removal': '3' }),
    600,
  ],
  [
    'confirm as the status says',
    () => stage.annotate({ 'keelson.dev/confirm-removal': stage.status().confirmRemovalWith }),
  ],
]);

scenario('Clusters that go away', { ...three, d: {} }, (stage) => [
  [
    'install',
    () => stage.create({ manifests: app('v1'), targets: { ...selecting('prod'), maxRemovals: 2 } }),
  ],
  [
    'a and b go offline, and are deselected',
    () => {
      for (const name of ['a', 'b']) {
        stage.online(name, false);
        stage.label(name, { env: 'retired' });
      }
    },
    600,
  ],
  ['a is back', () => stage.online('a', true), 60],
  ['b is deleted', () => stage.hub.delete(ManagedCluster, { name: 'b' }), 60],
  [
    'c is being deleted',
    () => {
      stage.hub.patch(ManagedCluster, { name: 'c' }, { metadata: { finalizers: ['detach'] } });
      stage.hub.delete(ManagedCluster, { name: 'c' });
    },
    600,
  ],
  ['upgrade', () => stage.change({ manifests: app('v2') })],
]);

scenario('Values', { a: {}, b: { zone: 'b1' }, c: { zone: 'c1' } }, (stage) => [
  [
    'install',
    () =>
      stage.create({
        manifests: app('${ZONE}'),
        substitute: { ZONE: { fromLabel: 'zone' } },
        rolloutStrategy: oneAtATime(),
      }),
  ],
  ['a gets its label', () => stage.label('a', { zone: 'a1' })],
  ['b loses its label', () => stage.label('b', { zone: null })],
  ['b gets it back', () => stage.label('b', { zone: 'b1' })],
  [
    'every cluster gets a wrong label',
    () => {
      for (const name of ['a', 'b', 'c']) {
        stage.agents[name] = 'refuses wrong';
        stage.label(name, { zone: 'wrong' });
      }
    },
  ],
  [
    'the labels are put back',
    () => ['a', 'b', 'c'].forEach((name) => stage.label(name, { zone: `${name}1` })),
  ],
]);

scenario('Edits by hand', { a: {}, b: {} }, (stage) => {
  const each = (edit) => ['a', 'b'].forEach((name) => edit(stage.worksOn(name)[0].metadata));
  const manifests = [
    { ...configMap('app', 'by hand'), metadata: { namespace: 'shop', name: 'app' } },
  ];
  return [
    ['install', () => stage.create({ manifests: app('v1') })],
    [
      'upgrade, with a long soak',
      () =>
        stage.change({
          manifests: app('v2'),
          rolloutStrategy: oneAtATime({ minSuccessTime: '1h' }),
        }),
    ],
    [
      'both works are edited',
      () =>
        each((work) => stage.hub.patch(ManifestWork, work, { spec: { workload: { manifests } } })),
    ],
    [
      'both lose their label',
      () => each((work) => stage.hub.patch(ManifestWork, work, { metadata: { labels: null } })),
      1,
    ],
    ['both are deleted', () => each((work) => stage.hub.delete(ManifestWork, work))],
    ['the soaks end', undefined, 7200],
  ];
});

scenario('A source', { a: {} }, (stage) => {
  const metadata = { namespace, name: 'source', labels: { 'keelson.dev/source': 'true' } };
  const edit = (text) => stage.hub.patch(ConfigMap, metadata, { data: { 'app.yaml': text } });
  return [
    [
      'install with no source',
      () => stage.create({ manifestsFrom: [{ configMapRef: { name: 'source' } }] }),
    ],
    [
      'it is created',
      () =>
        stage.hub.create(ConfigMap, {
          metadata,
          data: { 'app.yaml': JSON.stringify(app('v1')[0]) },
        }),
    ],
    ['it is broken', () => edit('kind: [')],
    ['it is emptied', () => edit('# nothing')],
    ['it is mended', () => edit(JSON.stringify(app('v2')[0]))],
    ['it is deleted', () => stage.hub.delete(ConfigMap, metadata)],
  ];
});

scenario(
  'A refused write',
  { a: {}, b: {} },
  (stage) => [
    [
      "install, while the hub refuses a's works",
      () => {
        stage.forbidden.add('a');
        stage.create({ manifests: app('v1') });
      },
      10,
    ],
    ['it takes them again', () => stage.forbidden.clear(), 60],
  ],
  // The refusal is known only to the process that met it.
  { survivesRestarts: false },
);

scenario('A preflight', { a: {} }, (stage) => {
  const pipeline = { pipelineRef: { resolver: 'git', params: [{ name: 'url', value: 'x' }] } };
  const preflight = { cluster: 'private', request: { pipeline } };
  const answer = (phase) => () => (stage.serve = () => ({ name: 'run', phase, message: '' }));
  const fail = (reason) => () =>
    (stage.serve = () => Promise.reject(new CallError(reason, reason)));
  return [
    ['NATS is down', fail('BusUnavailable')],
    ['install', () => stage.create({ manifests: app('v1'), preflight }), 5],
    ['the call is refused', fail('Refused'), 5],
    ['it runs', answer('Running'), 30],
    ['it fails', answer('Failed'), 5],
    ['it would pass now', answer('Succeeded'), 600],
    ['retry', () => stage.annotate({ 'keelson.dev/retry': '1' })],
    ['upgrade', () => stage.change({ manifests: app('v2') })],
    ['NATS is down again', fail('BusUnavailable')],
    ['go back', () => stage.change({ manifests: app('v1') })],
  ];
});

scenario('A gate', { a: {}, b: {} }, (stage) => {
  const answer = (passed) => () => (stage.serve = () => ({ passed, reason: 'Why', message: '' }));
  const rolloutStrategy = oneAtATime({ minSuccessTime: '1m', progressDeadline: '10m' });
  return [
    ['it says no', answer(false)],
    [
      'install',
      () => stage.create({ manifests: app('v1'), readinessGates: [GITLAB], rolloutStrategy }),
      10,
    ],
    [
      'it says yes, and announces that',
      () => {
        answer(true)();
        stage.announce({ ...GITLAB, cluster: 'a', health: 'Ready' });
      },
      30,
    ],
    ['it says no in mid-soak', answer(false), 5],
    ['it says yes for 59 s', answer(true), 64],
    [
      'NATS is down as the soak ends',
      () => (stage.serve = () => Promise.reject(new CallError('BusUnavailable', 'down'))),
      10,
    ],
    ['NATS is back', answer(true), 5],
    [
      "it says no on b, past b's deadline",
      () =>
        (stage.serve = (_, __, { cluster }) => ({
          passed: cluster === 'a',
          reason: 'Why',
          message: '',
        })),
      600,
    ],
    ['it says yes', answer(true), 65],
    [
      'it says no after the rollout, and announces that',
      () => {
        answer(false)();
        stage.announce({ ...GITLAB, cluster: 'a', health: 'Failing' });
      },
    ],
    ['it says yes again', answer(true), 5],
    [
      'its resource on b is deleted',
      () => {
        stage.serve = (_, __, { cluster }) => ({
          passed: cluster === 'a',
          reason: 'NotFound',
          message: '',
        });
        stage.announce({ ...GITLAB, cluster: 'b', deleted: true });
      },
    ],
  ];
});
