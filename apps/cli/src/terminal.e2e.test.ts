import { stripVTControlCharacters } from 'node:util';
import { Servers } from '@keelson/servers';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { DOWN, READY, startFleet } from './fleet/fleet.fixture.ts';
import { hasTerminal, patiently } from './keelson.fixture.ts';

let servers: Servers;
beforeAll(async () => void (servers = await Servers.open()));
afterAll(() => servers.stop());

const CLEAR_SCREEN = '\u001b[H\u001b[J';
const CTRL_C = '\u0003';
const bold = (text) => `\u001b[1m${text}\u001b[22m`;
const red = (text) => `\u001b[31m${text}\u001b[39m`;
const green = (text) => `\u001b[32m${text}\u001b[39m`;

describe.runIf(hasTerminal).concurrent('on a terminal', () => {
  it('status colours the health and nothing that a service says, unless NO_COLOR is set', async (context) => {
    const { cluster, onTerminal } = await startFleet(servers, context);
    const edge = await cluster('edge-1');
    edge.set('a', READY);
    edge.set('b', { ...DOWN, message: green('Failing') });
    const status = async (variables) =>
      (await onTerminal('status --kind=GitLab', { variables }).ended).stdout;
    const coloured = [
      bold('STATUS   CLUSTER  KIND    NAME      MESSAGE'),
      `${red('Failing')}  edge-1   GitLab  gitlab/b  GitalyDown: \\u001b[32mFailing\\u001b[39m`,
      `${green('Ready')}    edge-1   GitLab  gitlab/a  GitLab 18.9.1 is ready\n`,
    ].join('\n');
    await context.expect.poll(() => status({}), patiently).toBe(coloured);
    context.expect(await status({ NO_COLOR: '1' })).toBe(stripVTControlCharacters(coloured));
  });

  it('tap colours the health and the name', async (context) => {
    const { cluster, onTerminal } = await startFleet(servers, context);
    (await cluster('edge-1')).set('a', DOWN);
    const { output } = onTerminal('tap --since=1h');
    await context.expect
      .poll(() => output.stdout, patiently)
      .toContain(`${red('Failing    ')}  GitLab ${bold('gitlab/a')}  GitalyDown: No storage\n`);
  });

  it('status --watch redraws only for a change, and keeps the most urgent rows on the screen', async (context) => {
    const { cluster, onTerminal } = await startFleet(servers, context);
    const edge = await cluster('edge-1', 500);
    edge.set('a', READY);
    const watch = onTerminal('status --watch --kind=GitLab', { columns: 50, rows: 5 });
    const screens = () => watch.output.stdout.split(CLEAR_SCREEN).slice(1);
    const screen = () => stripVTControlCharacters(screens().at(-1) ?? '').split('\n');
    await context.expect
      .poll(screen, patiently)
      .toEqual([
        'STATUS  CLUSTER  KIND    NAME      MESSAGE',
        'Ready   edge-1   GitLab  gitlab/a  GitLab 18.9.1 …',
        '',
      ]);

    edge.set('b', READY);
    edge.set('c', READY);
    edge.set('d', DOWN);
    await context.expect
      .poll(screen, patiently)
      .toEqual([
        'STATUS   CLUSTER  KIND    NAME      MESSAGE',
        'Failing  edge-1   GitLab  gitlab/d  GitalyDown: N…',
        'Ready    edge-1   GitLab  gitlab/a  GitLab 18.9.1…',
        'and 2 more',
        '',
      ]);

    // A service takes three heartbeats to go stale, which is time for several needless redraws.
    await edge.close();
    await context.expect.poll(() => screen()[1], patiently).toMatch(/^Stale/);
    context.expect(screens().filter((each, index, all) => each === all[index - 1])).toEqual([]);

    watch.child.stdin.write(CTRL_C);
    context.expect((await watch.ended).code).toBe(130);
  });
});
