import { existsSync } from 'node:fs';
import { connect } from 'nats';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { RawApi, Servers, eventually } from './index.ts';

let servers, one, two;
const configMaps = '/api/v1/namespaces/default/configmaps';

beforeAll(async () => {
  servers = await Servers.open();
  [one, two] = await Promise.all([servers.controlPlane('one'), servers.controlPlane('two')]);
});
afterAll(() => servers.stop());

describe('a control plane', () => {
  it("sees none of its neighbour's objects", async () => {
    await one.api.post(configMaps, { metadata: { name: 'mine' } });
    await expect(two.api.get(`${configMaps}/mine`)).rejects.toMatchObject({ status: 404 });
  });

  it("enforces RBAC on a ServiceAccount's token, and lists each of its requests", async () => {
    await one.kubectl(['create', 'serviceaccount', 'reader']);
    await one.kubectl(['create', 'role', 'reader', '--verb=list,watch', '--resource=configmaps']);
    const binding = ['reader', '--role=reader', '--serviceaccount=default:reader'];
    await one.kubectl(['create', 'rolebinding', ...binding]);
    const token = await one.serviceAccountToken('default', 'reader');
    const reader = new RawApi({ server: one.url, ca: one.ca, token });

    await eventually('the role is in force', () => reader.get(configMaps));
    (await reader.watch(configMaps, () => {}))();
    await expect(reader.delete(`${configMaps}/x`)).rejects.toMatchObject({ status: 403 });

    await expect
      .poll(async () => (await one.requestsBy('default', 'reader')).slice(-3), { timeout: 60_000 })
      .toMatchObject([
        { verb: 'list', resource: 'configmaps', status: 200 },
        { verb: 'watch', resource: 'configmaps', status: 200 },
        { verb: 'delete', namespace: 'default', name: 'x', status: 403 },
      ]);
    const stranger = new RawApi({ server: two.url, ca: two.ca, token });
    await expect(stranger.get(configMaps)).rejects.toMatchObject({ status: 401 });
  });

  it('knows a user and their groups by a client certificate', async () => {
    const pair = await one.clientCertificate('ada', ['red', 'blue']);
    const kubeconfig = one.writeKubeconfig('ada', pair);
    const review = await one.kubectl(['auth', 'whoami', '-ojson', `--kubeconfig=${kubeconfig}`]);
    expect(JSON.parse(review).status.userInfo).toMatchObject({
      username: 'ada',
      groups: ['red', 'blue', 'system:authenticated'],
    });
  });

  it('collects the children of a custom resource once its controller manager runs', async () => {
    const schema = { openAPIV3Schema: { type: 'object' } };
    await one.installCrds([
      {
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: 'boats.example.com' },
        spec: {
          group: 'example.com',
          scope: 'Cluster',
          names: { kind: 'Boat', plural: 'boats' },
          versions: [{ name: 'v1', served: true, storage: true, schema }],
        },
      },
    ]);
    await one.startControllerManager();
    const type = { apiVersion: 'example.com/v1', kind: 'Boat' };
    const boats = '/apis/example.com/v1/boats';
    const { metadata } = await one.api.post(boats, { ...type, metadata: { name: 'a' } });
    const ownerReferences = [{ ...type, name: 'a', uid: metadata.uid }];
    await one.api.post(configMaps, { metadata: { name: 'oar', ownerReferences } });

    await one.api.delete(`${boats}/a`);
    await expect
      .poll(() => one.api.get(`${configMaps}/oar`).catch(({ status }) => status), {
        timeout: 60_000,
      })
      .toBe(404);
  });

  it('keeps its address and its objects across a kill and a restart', async () => {
    const before = await two.api.post(configMaps, { metadata: { name: 'lasting' } });
    await two.kill();
    await expect(two.api.get(configMaps)).rejects.toThrow('ECONNREFUSED');
    await two.restart();
    expect(await two.api.get(`${configMaps}/lasting`)).toEqual(before);
  });
});

describe('a NATS server', () => {
  async function withStreams(nats, use) {
    const connection = await connect({ servers: nats.url });
    return use((await connection.jetstreamManager()).streams).finally(() => connection.close());
  }

  it('keeps its streams across a restart, unless it is wiped', async () => {
    const nats = await servers.nats();
    const names = () => withStreams(nats, (streams) => streams.names().next());
    await withStreams(nats, (streams) => streams.add({ name: 'LOG', subjects: ['log'] }));
    await nats.restart();
    expect(await names()).toEqual(['LOG']);
    await nats.restart({ wipe: true });
    expect(await names()).toEqual([]);
  });

  it('follows its configuration, and quotes the server when that is wrong', async () => {
    const nats = await servers.nats({ name: 'closed', config: 'authorization { token: key }' });
    await expect(connect({ servers: nats.url })).rejects.toThrow(/Authorization/);
    await expect(servers.nats({ name: 'wrong', config: 'colour: red' })).rejects.toThrow(
      /unknown field "colour"/,
    );
  });
});

it('stopping ends every process, removes the files, and refuses new servers', async () => {
  const others = await Servers.open();
  const nats = await others.nats();
  await others.stop();
  expect([nats.process.running, existsSync(others.directory)]).toEqual([false, false]);
  await expect(others.controlPlane('late')).rejects.toThrow('have been stopped');
});
