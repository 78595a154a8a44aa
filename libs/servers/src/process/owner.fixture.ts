// Owns a server and a process with a child of its own, prints where they are, and waits to be killed.
import { Servers } from '../servers.ts';

const servers = await Servers.open();
const nats = await servers.nats();
const args = ['-c', 'sleep 600 & echo $!; wait'];
const parent = servers.spawn({ name: 'parent', command: 'sh', args });
const grandchild = await parent.waitFor('it has a child', () => Number(parent.log()) || false);
const pids = [nats.process.pid, parent.pid, grandchild];
console.log(JSON.stringify({ directory: servers.directory, pids }));
