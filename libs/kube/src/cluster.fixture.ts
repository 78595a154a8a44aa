import { Servers } from '@keelson/servers';
import { pino } from 'pino';
import { afterAll, beforeAll } from 'vitest';
import { Cluster, loadConnection } from './index.ts';

export const ConfigMap = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  plural: 'configmaps',
  namespaced: true,
};

/** One control plane for the file. Each test gets a namespace, and a cluster behind its own proxy. */
export function useControlPlane() {
  const shared = {};
  const clusters = [];
  let namespaces = 0;

  beforeAll(async () => {
    shared.servers = await Servers.open();
    shared.plane = await shared.servers.controlPlane('kube', { audit: false });
  });
  afterAll(async () => {
    await Promise.all(clusters.map((cluster) => cluster.stop()));
    await shared.servers?.stop();
  });

  shared.connect = async ({ credentials, ...options } = {}) => {
    const { servers, plane } = shared;
    const namespace = `test-${++namespaces}`;
    await plane.createNamespace(namespace);
    const proxy = await servers.faultProxy(plane);
    const path = plane.writeKubeconfig(namespace, {
      server: proxy.url,
      ...(credentials ?? { token: plane.adminToken }),
    });
    const logs = [];
    const logger = pino({}, { write: (line) => logs.push(JSON.parse(line).msg) });
    const cluster = new Cluster(loadConnection({ path }), {
      logger,
      namespaces: [namespace],
      ...options,
    });
    clusters.push(cluster);
    cluster.start();

    const collection = `/api/v1/namespaces/${namespace}/configmaps`;
    const configMap = (name, data = {}, metadata = {}) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { namespace, name, ...metadata },
      data,
    });
    const stranger = {
      create: (...parts) => plane.api.post(collection, configMap(...parts)),
      patch: (name, patch) => plane.api.patch(`${collection}/${name}`, patch),
      delete: (name) => plane.api.delete(`${collection}/${name}`),
    };
    const requests = (verb) => proxy.requests.filter((request) => request.verb === verb);
    return {
      cluster,
      client: cluster.client,
      proxy,
      logs,
      namespace,
      configMap,
      stranger,
      requests,
    };
  };
  return shared;
}

/** Records each change as `+name`, `~name` or `-name`. */
export function changesOf(cache) {
  const changes = [];
  cache.subscribe(({ previous, current }) => {
    const sign = current ? (previous ? '~' : '+') : '-';
    changes.push(sign + (current ?? previous).metadata.name);
  });
  return changes;
}
