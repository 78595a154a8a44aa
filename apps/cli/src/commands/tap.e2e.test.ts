import { Servers } from '@keelson/servers';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { DOWN, READY, startFleet } from '../fleet/fleet.fixture.ts';
import { patiently } from '../keelson.fixture.ts';

let servers: Servers;
beforeAll(async () => void (servers = await Servers.open()));
afterAll(() => servers.stop());

describe.concurrent('keelson tap', () => {
  it('prints a line of JSON for each change that passes its filters', async (context) => {
    const { cluster, start } = await startFleet(servers, context);
    const [edge1, edge2] = [await cluster('edge-1'), await cluster('edge-2')];
    edge2.set('main', DOWN);
    edge1.set('other', DOWN);
    edge1.set('main', READY);
    const tap = start(
      'tap',
      '--json',
      '--since=1h',
      '--cluster=edge-1,hub',
      '--kind=gitlab',
      '--name=main',
    );
    await context.expect.poll(tap.lines, patiently).toHaveLength(1);
    edge1.set('main', undefined);
    await context.expect.poll(tap.lines, patiently).toHaveLength(2);

    const resource = {
      cluster: 'edge-1',
      service: 'gitlab-status',
      kind: 'GitLab',
      namespace: 'gitlab',
      name: 'main',
    };
    context.expect(tap.lines().map((line) => JSON.parse(line))).toMatchObject([
      {
        ...resource,
        ...READY,
        ready: true,
        deleted: false,
        time: context.expect.stringMatching(/Z$/),
      },
      { ...resource, health: 'Deleted', ready: false, deleted: true },
    ]);
  });

  it('without --since prints only what is new, and ends quietly on a closed pipe', async (context) => {
    const { cluster, start, run } = await startFleet(servers, context);
    const edge = await cluster('edge-1');
    edge.set('old', READY);
    await context.expect
      .poll(async () => (await run('status', '--name=old')).code, patiently)
      .toBe(0);
    let changes = 0;
    const churn = setInterval(() => edge.set('new', { ...DOWN, message: `${++changes}` }), 50);
    context.onTestFinished(() => clearInterval(churn));

    const tap = start('tap');
    await context.expect
      .poll(() => tap.lines()[0], patiently)
      .toMatch(/^\d\d:\d\d:\d\d +edge-1 +Failing +GitLab gitlab\/new +GitalyDown: \d+$/);
    tap.child.stdout.destroy();
    context.expect(await tap.ended).toMatchObject({ code: 0, stderr: '' });
  });

  it('names the revision, prints no line twice, and shows a bundle on the cluster asked for', async (context) => {
    const { cluster, start } = await startFleet(servers, context);
    const hub = await cluster('hub');
    const [all, edge] = [
      start('tap', '--since=1h'),
      start('tap', '--since=1h', '--cluster=edge-1'),
    ];
    const json = start('tap', '--since=1h', '--json');
    const steps = [
      ['a1', READY],
      ['a1', DOWN],
      ['b2', DOWN],
    ];
    for (const [index, [revision, state]] of steps.entries()) {
      const details = { revision, step: `${index}` };
      hub.set('shop', {
        ...READY,
        message: '',
        details,
        clusters: [{ name: 'edge-1', ...state, message: '' }],
      });
      await context.expect.poll(json.lines, patiently).toHaveLength(index + 1);
    }
    const words = (tap) => tap.lines().map((line) => line.split(/ +/).slice(1).join(' '));
    await context.expect
      .poll(() => words(all), patiently)
      .toEqual(['hub Ready GitLab gitlab/shop @a1', 'hub Ready GitLab gitlab/shop @b2']);
    await context.expect
      .poll(() => words(edge), patiently)
      .toEqual([
        'edge-1 Ready GitLab gitlab/shop @a1',
        'edge-1 Failing GitLab gitlab/shop @a1 GitalyDown',
        'edge-1 Failing GitLab gitlab/shop @b2 GitalyDown',
      ]);
  });

  it('says what it waits for on a new server, and misses nothing', async (context) => {
    const { cluster, start } = await startFleet(servers, context);
    const tap = start('tap');
    await context.expect
      .poll(() => tap.output.stderr, patiently)
      .toContain('no service has created');
    (await cluster('edge-1')).set('first', READY);
    await context.expect.poll(() => tap.lines()[0], patiently).toContain('gitlab/first');
  });

  it('lets no control character through', async (context) => {
    const { cluster, start, run } = await startFleet(servers, context);
    const message = 'a\u001b]0;title\u0007\u009b2J\u202e\r\nb';
    (await cluster('edge-1')).set('x\u001b[2J', { ...DOWN, reason: '\u007f', message });
    const taps = [start('tap', '--since=1h'), start('tap', '--since=1h', '--json')];
    for (const tap of taps) await context.expect.poll(tap.lines, patiently).toHaveLength(1);
    const { stdout } = await run('status', '--kind=GitLab');

    for (const line of [taps[0].lines()[0], taps[1].lines()[0], stdout.split('\n')[1]]) {
      context.expect(line).toMatch(/^[ -~]+title[ -~]+$/);
    }
    context.expect(JSON.parse(taps[1].lines()[0]).message).toBe(message);
  });

  it('tells of an outage, and goes on where it left off', async (context) => {
    const { nats, cluster, start } = await startFleet(servers, context);
    const edge = await cluster('edge-1');
    edge.set('main', READY);
    const tap = start('tap', '--since=1h', '--json');
    const reasons = () => tap.lines().map((line) => JSON.parse(line).reason);
    await context.expect.poll(reasons, patiently).toEqual(['Ready']);
    await nats.kill();
    edge.set('main', DOWN);
    await nats.restart();
    await context.expect.poll(reasons, patiently).toEqual(['Ready', 'GitalyDown']);
    context.expect(tap.output.stderr).toMatch(/Lost the connection.*Connected to NATS/s);
  });
});
