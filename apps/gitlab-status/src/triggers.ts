import { type Cache, keyOf } from '@keelson/kube';
import { changesTo, type Trigger } from '@keelson/operator';
import { BROKEN_WATCH_GRACE_MS } from './operations/ensure-caches-are-current.ts';
import type { Service } from './service.ts';
import { gitlabs, ownersOf, releaseViews } from './views.ts';

/** A timer may fire a little early by the wall clock. */
const TIMER_SLACK_MS = 100;

/** What starts a pass over a GitLab: its workloads, their caches, its pollers and its TLSPolicy. */
export function gitlabTriggers({ cluster, policies, prober, migrationPoller }: Service): Trigger[] {
  const instances = cluster.cache(gitlabs);
  const caches = releaseViews.map((view) => cluster.cache(view));
  const everyKey = (): string[] => instances.list().map(keyOf);

  const policyChanges: Trigger = (enqueue) => {
    policies.onChange((policy) => {
      const affected = policy
        ? instances.lookup('tlsPolicy', keyOf(policy))
        : instances.list().filter(({ spec }) => spec?.tlsPolicyRef);
      for (const gitlab of affected) enqueue(keyOf(gitlab));
    });
    return () => undefined;
  };

  return [
    changesTo(instances, { ignoreOwnWrites: true }),
    ...caches.map((cache) =>
      changesTo(cache, {
        map: (object) =>
          ownersOf(object).flatMap((key) => instances.lookup('owner', key).map(keyOf)),
      }),
    ),
    ...caches.map((cache) => healthOf(cache, everyKey)),
    (enqueue) => prober.subscribe(enqueue),
    (enqueue) => migrationPoller.subscribe(enqueue),
    policyChanges,
  ];
}

/** Fires when a cache fills, breaks or mends, and again when a break has outlasted its grace. */
function healthOf(cache: Pick<Cache, 'onStatusChange' | 'problem'>, keys: () => string[]): Trigger {
  return (enqueue) => {
    let timer: NodeJS.Timeout | undefined;
    const fire = (): void => keys().forEach((key) => enqueue(key));
    const awaitGrace = (): void => {
      clearTimeout(timer);
      if (cache.problem) timer = setTimeout(fire, BROKEN_WATCH_GRACE_MS + TIMER_SLACK_MS);
    };
    awaitGrace();
    const unsubscribe = cache.onStatusChange(() => {
      fire();
      awaitGrace();
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  };
}
