import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Servers, eventually, run } from '../index.ts';

let servers;
beforeAll(async () => void (servers = await Servers.open()));
afterAll(() => servers.stop());

const shell = (name, script) => servers.spawn({ name, command: 'sh', args: ['-c', script] });

/** A zombie counts as dead: not every container has an init that reaps. */
const alive = (pid) =>
  /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]).stdout.toString());

describe('a supervised process', () => {
  it("ends a wait when it dies, with its exit code and its log's last lines", async () => {
    const child = shell('doomed', 'echo "cannot read the kubeconfig" >&2; exit 7');
    await expect(child.waitFor('it is ready', () => false)).rejects.toThrow(
      /doomed ended with exit code 7[^]*cannot read the kubeconfig/,
    );
  });

  it('says so when its program is missing', async () => {
    const child = servers.spawn({ name: 'absent', command: join(servers.directory, 'absent') });
    await expect(child.waitFor('it is ready', () => false)).rejects.toThrow(/not found|No such/);
  });

  it('is killed when it ignores SIGTERM for the grace period', async () => {
    const child = shell('deaf', 'trap "" TERM; echo up; sleep 600');
    await child.waitFor('it is up', () => child.log().includes('up'));
    expect(await child.stop(50)).toEqual({ code: null, signal: 'SIGKILL' });
  });

  it('shares its log file with an earlier one of its name, but reads only its own part', async () => {
    const first = shell('twice', 'echo één');
    await first.exited;
    const second = shell('twice', 'echo twee');
    await second.exited;
    expect([second.logFile, second.log()]).toEqual([first.logFile, 'twee\n']);
  });
});

describe('a command', () => {
  it('fails with what it wrote to standard error', async () => {
    await expect(run('sh', ['-c', 'cat >&2; exit 2'], { input: 'no' })).rejects.toThrow(
      /exit code 2:\nno$/,
    );
  });

  it('is ended at its deadline, with the children that hold its output open', async () => {
    await expect(run('sh', ['-c', 'sleep 600; true'], { timeoutMs: 50 })).rejects.toThrow(
      'did not finish in 0.05 s',
    );
  });
});

it.concurrent.for(['SIGINT', 'SIGTERM', 'SIGKILL'])(
  'no process or file is left when the owner gets %s',
  async (signal, { expect }) => {
    // Not through `servers`, whose own clean-up could hide a failure of the owner's.
    const fixture = join(import.meta.dirname, 'owner.fixture.ts');
    const owner = spawn(process.execPath, ['--import=tsx', fixture], { stdio: 'pipe' });
    let output = '';
    owner.stdout.on('data', (data) => (output += data));
    const { directory, pids } = await eventually('the owner is up', () => JSON.parse(output));
    expect(pids.filter(alive)).toEqual(pids);

    owner.kill(signal);
    await eventually('its processes are gone', () => !pids.some(alive));
    await eventually('its files are gone', () => !existsSync(directory));
  },
);
