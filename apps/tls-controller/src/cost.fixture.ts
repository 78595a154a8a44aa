import { Model } from './model.fixture.ts';
import {
  allowing,
  FROM_GATEWAY,
  gateway,
  grant,
  https,
  issuer,
  listenerSet,
  policy,
  routeFor,
} from './objects.fixture.ts';

const spec = {
  listenerSets: { from: 'Same' },
  routeHostnames: { allowedDomains: ['example.com'], maxDelay: '0s' },
};
const inVault = (name) => [{ namespace: 'vault', name }];

const gatewayOf = (name, hostname = 'web.example.com') =>
  gateway(
    name,
    [
      https('web', [name], hostname),
      https('any', inVault(name), ''),
      https('shared', [{ namespace: 'keyring', name: 'wildcard' }]),
    ],
    allowing('Same'),
  );

/** The nodes visited and the writes made for each sort of edit, among Gateways that share all they can. */
export function costsOfOneEdit(count) {
  const model = new Model(issuer(), {
    ...grant([FROM_GATEWAY]),
    metadata: { namespace: 'keyring', name: 'all' },
  });
  const grantOf = (name) => grant(undefined, { name }, name);
  const routeOf = (name) => routeFor(`${name}.example.com`, { name });
  for (let index = 0; index < count; index++) {
    const name = `gw${index}`;
    model.apply(gatewayOf(name), grantOf(name), routeOf(name), policy(name, name, spec));
  }

  const edits = {
    hostname: () => model.put(gatewayOf('gw7', 'new.example.com')),
    policy: () => model.put(policy('gw7', 'gw7', { ...spec, duration: '2h' })),
    route: () => model.put(routeFor('more.example.com', { name: 'gw7' })),
    listenerSet: () => model.put(listenerSet('set', 'gw7')),
    grant: () => model.remove(grantOf('gw7')),
  };
  return Object.entries(edits).map(([edit, change]) => {
    const before = model.facts.graph.visits;
    const writes = model.writesOf(change);
    return { edit, writes, visits: model.facts.graph.visits - before, all: model.writes };
  });
}
