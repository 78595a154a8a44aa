import { freePort, Servers } from '@keelson/servers';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { DOWN, READY, startFleet } from '../fleet/fleet.fixture.ts';
import { keelsonFor, patiently } from '../keelson.fixture.ts';

let servers: Servers;
beforeAll(async () => void (servers = await Servers.open()));
afterAll(() => servers.stop());

describe.concurrent('keelson status', () => {
  it('puts problems first, and has an exit code for each case', async (context) => {
    const { expect } = context;
    const { cluster, run } = await startFleet(servers, context);
    expect(await run('status')).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('No service'),
    });

    const edge = await cluster('edge-1');
    edge.set('a', READY);
    edge.set('b', { health: 'Progressing', reason: 'Migrating', message: '' });
    edge.set('c', DOWN);
    await expect
      .poll(async () => (await run('status', '--kind=GitLab')).stdout, patiently)
      .toBe(
        [
          'STATUS       CLUSTER  KIND    NAME      MESSAGE',
          'Failing      edge-1   GitLab  gitlab/c  GitalyDown: No storage',
          'Progressing  edge-1   GitLab  gitlab/b  Migrating',
          'Ready        edge-1   GitLab  gitlab/a  GitLab 18.9.1 is ready\n',
        ].join('\n'),
      );
    const codes = ['a', 'a,b', 'a,b,c', 'none'].map(
      async (names) => (await run('status', '--name', names)).code,
    );
    expect(await Promise.all(codes)).toEqual([0, 3, 2, 2]);
  });

  it('marks a quiet service and all that it said as stale, while it watches', async (context) => {
    const { cluster, start, run } = await startFleet(servers, context);
    const watch = start('status', '--watch', '--json');
    const latest = () => JSON.parse(watch.lines().at(-1));
    await context.expect.poll(latest, patiently).toEqual([]);
    const edge = await cluster('edge-1', 500);
    edge.set('a', READY);
    const both = (row) => [
      { kind: 'GitLab', ...row },
      { kind: 'Service', name: 'gitlab-status', ...row },
    ];
    await context.expect.poll(latest, patiently).toMatchObject(both({ ready: true, stale: false }));

    await edge.close();
    await context.expect.poll(latest, patiently).toMatchObject(both({ ready: false, stale: true }));
    const { code, stdout } = await run('status');
    context.expect(code).toBe(2);
    context.expect(stdout).toMatch(/^Stale .* Last said Ready: GitLab 18.9.1 is ready$/m);
  });

  it('sends a token in plain text beyond loopback only when told to', async (context) => {
    const { nats } = await startFleet(servers, context);
    // The system takes this for 127.0.0.1, and Keelson for the name of some host.
    const env = {
      KEELSON_NATS_URL: `token@127.1:${nats.port}`,
      KEELSON_NATS_ALLOW_PLAIN_TEXT: 'false',
    };
    const { run } = keelsonFor(context, env);
    context.expect((await run('status')).stderr).toContain('was not sent');
    context.expect((await run('status', '--nats-allow-plain-text')).stderr).toContain('No service');
  });

  it('prints the JSON again for a change that the table does not show', async (context) => {
    const { cluster, start } = await startFleet(servers, context);
    const edge = await cluster('edge-1', 60_000);
    const watch = start('status', '--watch', '--json', '--kind=GitLab');
    const latest = () => JSON.parse(watch.lines().at(-1));
    for (const version of ['18.9.1', '18.9.2']) {
      edge.set('a', { ...DOWN, details: { version } });
      await context.expect
        .poll(latest, patiently)
        .toMatchObject([{ stale: false, details: { version } }]);
    }
  });
});

describe.concurrent.for(['tap', 'status'])('keelson %s', (command) => {
  it('says in one line that no server is named, or that none is there', async (context) => {
    const { run } = keelsonFor(context);
    context.expect(await run(command)).toEqual({
      code: 1,
      stdout: '',
      stderr: 'keelson: no NATS server is named: give --nats-url or set KEELSON_NATS_URL\n',
    });
    const address = `127.0.0.1:${await freePort()}`;
    context.expect(await run(command, '--nats-url', address)).toEqual({
      code: 1,
      stdout: '',
      stderr: `keelson: cannot connect to NATS at ${address}: nothing is listening there\n`,
    });
  });

  it('ends when the server is frozen', async (context) => {
    const { nats, run } = await startFleet(servers, context);
    nats.process.signal('SIGSTOP');
    context.onTestFinished(() => nats.kill());
    context
      .expect(await run(command))
      .toMatchObject({ code: 1, stderr: context.expect.stringContaining('did not answer') });
  });
});
