import { expect, it } from 'vitest';
import { idOf, orphans, summarize } from './index.ts';

const named = (apiVersion: string, kind: string, namespace?: string) => ({
  apiVersion,
  kind,
  metadata: { namespace, name: 'shop' },
});
const manifests = {
  namespace: named('v1', 'Namespace'),
  service: named('v1', 'Service', 'shop'),
  cactus: named('example.com/v1', 'Cactus', 'shop'),
  fern: named('example.com/v1', 'Fern', 'shop'),
};

function keptBy(rule: object, status?: object) {
  const orphaningRules = [{ name: 'shop', ...rule }];
  const work = summarize({
    metadata: { name: 'w', generation: 1 },
    spec: {
      workload: { manifests: Object.values(manifests) },
      deleteOption: {
        propagationPolicy: 'SelectivelyOrphan',
        selectivelyOrphans: { orphaningRules },
      },
    },
    status,
  });
  return Object.keys(manifests).filter((key) => orphans(work, idOf(manifests[key])));
}

it.each([
  [{ resource: 'namespaces' }, ['namespace']],
  [{ resource: 'services', namespace: 'shop' }, ['service']],
  [{ group: 'example.com', resource: 'ferns', namespace: 'shop' }, ['fern']],
  [{ group: 'example.com', resource: 'cacti', namespace: 'shop' }, ['cactus', 'fern']],
])('takes the rule %j, before the agent has reported, to keep %j', (rule, kept) => {
  expect(keptBy(rule)).toEqual(kept);
});

it('does not take a rule with no namespace to keep what the agent has found in one', () => {
  const conditions = [{ type: 'Applied', status: 'True', observedGeneration: 1 }];
  const resourceMeta = {
    group: '',
    kind: 'Service',
    resource: 'services',
    namespace: 'shop',
    name: 'shop',
  };
  const status = { conditions, resourceStatus: { manifests: [{ resourceMeta, conditions }] } };
  expect(keptBy({ resource: 'services' }, status)).toEqual([]);
  expect(keptBy({ resource: 'services', namespace: 'shop' }, status)).toEqual(['service']);
});
