import { expect, it } from 'vitest';
import { parseRequest } from './api-request.ts';

it.each([
  ['GET /api/v1/pods', 'list||pods|||'],
  ['GET /api/v1/namespaces/a/pods?watch=1', 'watch||pods||a|'],
  ['GET /api/v1/namespaces/a/pods?watch=false', 'list||pods||a|'],
  ['GET /api/v1/namespaces/a', 'get||namespaces|||a'],
  ['PUT /api/v1/namespaces/a/finalize', 'update||namespaces|finalize||a'],
  ['POST /apis/apps/v1/namespaces/a/deployments', 'create|apps|deployments||a|'],
  ['PATCH /apis/apps/v1/namespaces/a/deployments/b/status', 'patch|apps|deployments|status|a|b'],
  ['DELETE /apis/apps/v1/namespaces/a/deployments', 'deletecollection|apps|deployments||a|'],
  ['DELETE /apis/x.io/v1/things/b', 'delete|x.io|things|||b'],
  ['GET /apis/apps/v1', 'get|apps||||'],
  ['GET /readyz/etcd/more', 'get|||||'],
])('reads %s as %s', (line, expected) => {
  const [method, uri] = line.split(' ');
  const { verb, group, resource, subresource, namespace, name } = parseRequest(method, uri);
  expect([verb, group, resource, subresource, namespace, name].join('|')).toBe(expected);
});
