import { TLSPolicy } from '@keelson/api-kuadrant';
import { keyOf, type Cache, type ObjectRef, type Stored } from '@keelson/kube';
import { describePolicy } from './announce.ts';
import type { WatchedGraph } from './graph/watched-graph.ts';
import type { Policy } from './policy-groups.ts';

export type PoliciesByName = Pick<
  Cache<Stored<Policy>>,
  'kind' | 'get' | 'list' | 'subscribe' | 'whenSynced' | 'problem'
>;

const WORST_FIRST = ['Failing', 'Progressing', undefined, 'Ready'];

/**
 * The bus and the metrics know a policy by its namespace and name alone. Where both API groups have
 * one of that name, the less healthy stands for the two.
 */
export function policiesByName(
  watched: Pick<WatchedGraph, 'policies' | 'problem'>,
): PoliciesByName {
  const caches = watched.policies;
  const rank = (policy: Policy): number => WORST_FIRST.indexOf(describePolicy(policy)?.health);
  const get = (ref: ObjectRef | string): Stored<Policy> | undefined =>
    caches.flatMap((cache) => cache.get(ref) ?? []).sort((a, b) => rank(a) - rank(b))[0];
  return {
    kind: TLSPolicy,
    get,
    list: () =>
      [...new Set(caches.flatMap((cache) => cache.list().map(keyOf)))].flatMap(
        (key) => get(key) ?? [],
      ),
    subscribe(subscriber) {
      const stops = caches.map((cache) => cache.subscribe(subscriber));
      return () => stops.forEach((stop) => stop());
    },
    async whenSynced(call) {
      for (const cache of caches) await cache.whenSynced(call);
    },
    // A status rests on every watch, so none can be vouched for while one of them fails.
    get problem() {
      return watched.problem;
    },
  };
}
