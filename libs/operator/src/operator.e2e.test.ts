import { dirname, join } from 'node:path';
import { around, eventually, freePort, run, Servers } from '@keelson/servers';
import { action, createContext, fromKey, pipeline, stateKey } from '@keelson/tasks';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { guideAdditions, guideCode, projectWith, workspace } from './guide.fixture.ts';
import { changesTo, load, TerminalError } from './index.ts';
import { Manager } from './manager.ts';

const printFleet = `
import { watchBus } from 'keelson/bus';
import { createContext } from 'keelson/tasks';
const fleet = await (await watchBus({ natsUrl: process.argv[2] }, createContext().logger)).fleet();
const version = fleet.services()[0]?.heartbeat.version;
for (const { resource, state } of fleet.resources()) {
  console.log(resource.kind, resource.name, state.health, state.reason, 'from', version);
}
process.exit();`;
const extended = guideCode
  .replace('// controller.ts', (comment) => [...guideAdditions, comment].join('\n'))
  .replace(
    'ensureCardExists(operator),',
    'ensureCopyIsRemovedInTheEnd(operator), ensureGreetingIsFenced(operator),',
  );
const programs = { 'greeter.ts': guideCode, 'extended.ts': extended, 'fleet.ts': printFleet };
const project = projectWith(programs);
const bundle = join(project, 'greeter.js');
let servers, plane;
let count = 0;

beforeAll(async () => {
  servers = await Servers.open();
  const banner = {
    js: `const require = process.getBuiltinModule('module').createRequire(import.meta.url);`,
  };
  const { kubeconfigOnly } = await import(join(workspace, 'scripts/kubeconfig-only.mjs'));
  const options = { bundle: true, platform: 'node', format: 'esm', banner, outdir: project };
  [plane] = await Promise.all([
    servers.controlPlane('operator', { audit: false }),
    build({
      ...options,
      plugins: [kubeconfigOnly],
      entryPoints: Object.keys(programs).map((name) => join(project, name)),
    }),
  ]);
  const crd = JSON.parse(await run(process.execPath, [bundle, 'crd']));
  // Looser than the schema, as a CRD from another release may be.
  delete crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.who.minLength;
  await plane.installCrds([crd]);
});
afterAll(() => servers?.stop());

const spawn = (args, env) =>
  servers.spawn({
    name: `greeter-${++count}`,
    command: process.execPath,
    args: [bundle, ...args],
    env,
  });

async function inNamespace() {
  const namespace = `test-${++count}`;
  await plane.createNamespace(namespace);
  const greetings = `/apis/example.com/v1/namespaces/${namespace}/greetings`;
  const start = async (...args) => {
    const [proxy, metricsPort, healthPort] = [
      await servers.faultProxy(plane),
      await freePort(),
      await freePort(),
    ];
    const env = typeof args[0] === 'object' ? args.shift() : {};
    const child = spawn(
      [
        `--kubeconfig=${plane.writeKubeconfig(`${++count}`, { token: plane.adminToken, server: proxy.url, namespace })}`,
        `--watch-namespace=${namespace}`,
        `--metrics-bind-address=127.0.0.1:${metricsPort}`,
        `--health-probe-bind-address=127.0.0.1:${healthPort}`,
        ...args,
      ],
      env,
    );
    const says = (text) => child.waitFor(`it says ${text}`, () => child.log().includes(text));
    await says('Starting');
    return {
      child,
      proxy,
      says,
      writes: () => proxy.writes.filter(({ resource }) => resource !== 'leases'),
      probe: async (path) => (await fetch(`http://127.0.0.1:${healthPort}${path}`)).status,
      metrics: async () => (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text(),
    };
  };
  return {
    namespace,
    start,
    greet: (name, who = name) =>
      plane.api.post(greetings, {
        apiVersion: 'example.com/v1',
        kind: 'Greeting',
        metadata: { name },
        spec: { who },
      }),
    edit: (name, who) => plane.api.patch(`${greetings}/${name}`, { spec: { who } }),
    shows: (name, expected) =>
      eventually(`${name} shows ${expected}`, async () => {
        const { metadata, status } = await plane.api.get(`${greetings}/${name}`);
        const current = status.conditions.filter(
          (each) => each.observedGeneration === metadata.generation,
        );
        expect(
          current.map(({ type, status, reason }) => `${type}=${status} ${reason}`).join(', '),
        ).toBe(expected);
        return true;
      }),
    ready: (name) =>
      eventually(
        `${name} is ready`,
        async () => (await plane.api.get(`${greetings}/${name}`)).status,
      ),
    card: (name) => `/api/v1/namespaces/${namespace}/configmaps/${name}-card`,
    lease: async () =>
      (await plane.api.get(`/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases/greeter`))
        .spec,
  };
}

const passes = (replica, total) =>
  replica.child.waitFor(`${total} passes have ended`, async () => {
    const [, ended] = /reconcile_time_seconds_count\S+ (\d+)/.exec(await replica.metrics());
    return Number(ended) >= total;
  });

describe.concurrent("the guide's operator", () => {
  it('writes a card, repairs it, and writes nothing after a restart', async () => {
    const { namespace, start, greet, card } = await inNamespace();
    const first = await start();
    await greet('world');
    await plane.kubectl(['wait', '-n', namespace, '--for=condition=Ready', 'greeting/world']);
    await plane.api.patch(card('world'), { data: { text: 'Go away' } });
    await eventually(
      'the card is repaired',
      async () => (await plane.api.get(card('world'))).data.text === 'Hello, world',
    );
    expect(await first.child.stop()).toEqual({ code: 0, signal: null });
    expect(first.writes().map(({ resource }) => resource)).toEqual([
      'configmaps',
      'greetings',
      'configmaps',
    ]);

    const second = await start();
    await passes(second, 1);
    expect(second.writes()).toEqual([]);
    const served = await second.metrics();
    for (const series of [
      'controller_runtime_reconcile_errors_total{controller="greeting"} 0',
      'workqueue_adds_total{name="greeting",controller="greeting"}',
      'rest_client_requests_total{code="200",method="GET"',
      'step="ensureCardExists",outcome="continue"',
    ]) {
      expect(served).toContain(series);
    }
  });

  it('lets an invalid object hurt only itself, and tells its author', async () => {
    const { namespace, start, greet, ready } = await inNamespace();
    await greet('invalid', '');
    await greet('valid');
    const replica = await start();
    await ready('valid');
    await replica.says('loadGreeting: Mend this Greeting: spec.who');
    expect(await replica.metrics()).toContain(
      'terminal_reconcile_errors_total{controller="greeting"} 1',
    );
    const events = `/apis/events.k8s.io/v1/namespaces/${namespace}/events`;
    const [event] = await eventually('there is an Event', async () => {
      const { items } = await plane.api.get(events);
      return items.length > 0 && items;
    });
    expect(event).toMatchObject({
      type: 'Warning',
      reason: 'InvalidSpec',
      regarding: { name: 'invalid' },
    });
  });

  it('is not Ready, in its status or on the bus, once its spec breaks the schema', async () => {
    const { start, greet, edit, shows } = await inNamespace();
    const nats = await servers.nats();
    await start(`--nats-url=${nats.url}`, '--cluster-name=edge');
    const onTheBus = (expected) =>
      eventually(
        `the bus says ${expected}`,
        async () =>
          (await run(process.execPath, [join(project, 'fleet.js'), nats.url])).trim() === expected,
      );
    await greet('a');
    await shows('a', 'Ready=True CardWritten');
    await onTheBus('Greeting a Ready CardWritten from 1.0.0');
    await edit('a', '');
    await shows('a', 'Ready=False InvalidSpec, Stalled=True InvalidSpec');
    await onTheBus('Greeting a Failing InvalidSpec from 1.0.0');
    await edit('a', 'again');
    await shows('a', 'Ready=True CardWritten');
  });

  it('leaves a card that was made by hand, and says so until it has gone', async () => {
    const { start, greet, shows, card } = await inNamespace();
    const made = await plane.api.post(dirname(card('a')), {
      metadata: { name: 'a-card' },
      data: { text: 'Mine' },
    });
    await Promise.all([start(), greet('a')]);
    await shows('a', 'Ready=False ObjectNotOurs, Stalled=True ObjectNotOurs');
    expect(await plane.api.get(card('a'))).toEqual(made);
    await plane.api.delete(card('a'));
    await shows('a', 'Ready=True CardWritten');
  });

  it('with the later sections added, owns a NetworkPolicy and cleans up before it lets go', async () => {
    const { namespace, greet, ready } = await inNamespace();
    const flags = [
      '--metrics-bind-address=0',
      '--health-probe-bind-address=0',
      `--watch-namespace=${namespace}`,
    ];
    const args = [join(project, 'extended.js'), `--kubeconfig=${plane.kubeconfig}`, ...flags];
    servers.spawn({ name: 'extended', command: process.execPath, args });
    const { metadata } = await greet('a');
    await plane.createNamespace('archive');
    const copies = '/api/v1/namespaces/archive/configmaps';
    await plane.api.post(copies, { metadata: { name: metadata.uid } });
    await ready('a');
    const { spec } = await plane.api.get(
      `/apis/networking.k8s.io/v1/namespaces/${namespace}/networkpolicies/a`,
    );
    expect(spec.ingress).toEqual([{ from: [{ podSelector: {} }] }]);
    await plane.kubectl(['delete', '-n', namespace, 'greeting/a']);
    await expect(plane.api.get(`${copies}/${metadata.uid}`)).rejects.toMatchObject({ status: 404 });
  });

  it.each([
    [['--log-levle', 'debug'], 2, "unknown option '--log-levle': did you mean --log-level?"],
    [['--kubeconfig', 'none'], 1, 'The kubeconfig none cannot be read (ENOENT): check the path'],
  ])('answers %j with one plain line', async (args, code, line) => {
    const child = spawn(args);
    expect([(await child.exited).code, child.log()]).toEqual([code, `greeter: ${line}\n`]);
  });

  it('is alive but not ready while a permission is missing, and says which', async () => {
    const { start } = await inNamespace();
    const nobody = plane.writeKubeconfig('nobody', await plane.clientCertificate('nobody'));
    const replica = await start(`--kubeconfig=${nobody}`);
    await replica.says('cannot list resource \\"greetings\\"');
    expect([await replica.probe('/healthz'), await replica.probe('/readyz')]).toEqual([200, 503]);
    expect((await replica.child.stop()).code).toBe(0);
  });
});

it('a terminal error is reported once, and retracted for an operator that writes no status', async () => {
  const { namespace, greet, edit, shows } = await inNamespace();
  const proxy = await servers.faultProxy(plane);
  const kubeconfig = plane.writeKubeconfig('terminal', {
    token: plane.adminToken,
    server: proxy.url,
  });
  const flags = { kubeconfig, watchNamespace: [namespace], maxConcurrentReconciles: 1 };
  const manager = new Manager({ name: 'test', version: '1', flags, env: {}, ...createContext() });
  const kind = {
    apiVersion: 'example.com/v1',
    kind: 'Greeting',
    plural: 'greetings',
    namespaced: true,
  };
  const [view, key] = [{ kind: { ...kind, hasConditions: true } }, stateKey('greeting')];
  let passes = 0;
  const judge = fromKey(key, ({ spec }) => {
    passes++;
    if (spec.who === 'nobody') throw new TerminalError(`Pass ${passes} has nobody to greet`);
  });
  // Each change starts a pass, those of the status too.
  manager.control({
    name: 'test',
    triggers: [changesTo(manager.cluster.cache(view))],
    task: pipeline('test', [load(manager.cluster, view, key), action('judge', judge)]),
  });
  const stop = new AbortController();
  const running = manager.run(stop.signal);
  await greet('a', 'nobody');
  await shows('a', 'Ready=False TerminalError, Stalled=True TerminalError');
  await eventually('the report has started another pass', () => passes > 1);
  await edit('a', 'somebody');
  await eventually(
    'it is retracted',
    () => proxy.writes.at(-1).body.status.conditions.length === 0,
  );
  stop.abort();
  await running;
  expect(proxy.writes).toHaveLength(2);
});

it('a pass that failed in an outage runs when the server is back, whatever its backoff', async () => {
  const proxy = await servers.faultProxy(plane);
  const kubeconfig = plane.writeKubeconfig('outage', {
    token: plane.adminToken,
    server: proxy.url,
  });
  const flags = { kubeconfig, watchNamespace: [], maxConcurrentReconciles: 1 };
  const manager = new Manager({ name: 'test', version: '1', flags, env: {}, ...createContext() });
  const answers = [];
  const task = action('ask', async () =>
    answers.push(await manager.cluster.client.getPath('/version')),
  );
  const backoff = { firstMs: 3_600_000, maxMs: 3_600_000 };
  manager.control({
    name: 'test',
    task,
    backoff,
    triggers: [(enqueue) => (enqueue('a'), () => {})],
  });
  const [stop, heal] = [new AbortController(), proxy.partition()];
  const running = manager.run(stop.signal);
  await eventually('the pass and a probe have failed', async () => {
    const [, failed] = /requests_total{code="<error>".* (\d+)/.exec(
      await manager.registry.metrics(),
    );
    return Number(failed) >= 4;
  });
  heal();
  await eventually('the pass has run again', () => answers.length === 1);
  stop.abort();
  await running;
});

describe.concurrent('of two replicas', () => {
  const brief = ['lease-duration=9s', 'renew-deadline=8s', 'retry-period=1s'].map(
    (flag) => `--leader-election-${flag}`,
  );

  async function pair(...timings) {
    const test = await inNamespace();
    const leader = await test.start('--leader-elect', ...timings);
    await leader.says('Became the leader');
    const standby = await test.start('--leader-elect', ...timings);
    await standby.says('Standing by');
    return { ...test, leader, standby };
  }

  /** Holds the replica's next card back until `release`. */
  async function midPass({ proxy }, greet) {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const rule = proxy.inject(around({ after: () => released }), {
      verb: 'patch',
      resource: 'configmaps',
    });
    await greet('slow');
    await eventually('a pass is running', () => rule.hits > 0);
    return release;
  }

  it('only one acts; on SIGTERM it finishes its pass, and then hands over', async () => {
    const { leader, standby, greet, ready, lease } = await pair();
    const release = await midPass(leader, greet);
    expect(await standby.probe('/readyz')).toBe(200);
    expect(await standby.metrics()).toContain('leader_election_master_status{name="greeter"} 0');
    leader.child.signal('SIGTERM');
    await leader.says('Stopping');
    release();
    expect(await leader.child.exited).toEqual({ code: 0, signal: null });
    expect(leader.proxy.writes.at(-1).body.spec).toMatchObject({
      holderIdentity: '',
      leaseDurationSeconds: 1,
    });
    expect(leader.writes().map(({ resource }) => resource)).toEqual(['configmaps', 'greetings']);

    await greet('next');
    await ready('next');
    expect(standby.writes().map(({ name }) => name)).toEqual(['next-card', 'next']);
    expect((await lease()).leaseTransitions).toBe(1);
  });

  it('a second signal ends the leader at once, and the other waits out its lease', async () => {
    const { leader, standby, greet, ready, lease } = await pair(...brief);
    await midPass(leader, greet);
    leader.child.signal('SIGTERM');
    await leader.says('Stopping');
    expect((await leader.child.stop()).code).toBe(1);
    const abandoned = await lease();
    await ready('slow');
    const waitedMs = Date.parse((await lease()).acquireTime) - Date.parse(abandoned.renewTime);
    expect(waitedMs).toBeGreaterThanOrEqual(9000);
    expect(standby.writes().map(({ resource }) => resource)).toEqual(['greetings']);
  });

  it("a restarted container takes up its pod's Lease at once, and another pod does not", async () => {
    const { start, lease } = await inNamespace();
    const inPod = (POD_UID) =>
      start({ POD_UID }, '--leader-elect', '--leader-election-lease-duration=1h');
    const first = await inPod('a');
    await first.says('Became the leader');
    await first.child.kill();
    const [other, again] = await Promise.all([inPod('b'), inPod('a')]);
    await Promise.all([other.says('Standing by'), again.says('Became the leader')]);
    expect((await lease()).leaseTransitions).toBe(0);
  });

  it('a leader frozen past its lease exits when it wakes, and writes no more', async () => {
    const { leader, standby, greet } = await pair(...brief);
    const release = await midPass(leader, greet);
    leader.child.signal('SIGSTOP');
    release();
    await standby.says('Became the leader');
    leader.child.signal('SIGCONT');
    expect((await leader.child.exited).code).toBe(1);
    expect(leader.child.tail(1)).toContain('The Lease was not renewed');
    expect(leader.writes().map(({ resource }) => resource)).toEqual(['configmaps']);
  });
});
