import type { WorkBundle } from '@keelson/api-keelson';
import type { ManagedCluster } from '@keelson/api-ocm';
import { jsonEqual, keyOf, type Stored } from '@keelson/kube';
import { changesTo, specChanged, type Trigger } from '@keelson/operator';
import { BUNDLE_LABEL } from '@keelson/rollout';
import { gateKeyOf } from './gates.ts';
import type { Service } from './service.ts';
import * as views from './views.ts';

/** What starts a pass over a bundle: a change on the hub that concerns it, or news of a gate. */
export function bundleTriggers(service: Service): Trigger[] {
  const { hub } = service;
  const bundles = hub.cache(views.bundles);
  const bundlesBy = (...query: Parameters<typeof bundles.lookup>): string[] =>
    bundles.lookup(...query).map(keyOf);
  const everyBundle = (): string[] => bundles.list().map(keyOf);
  const readers = (source: Stored): string[] =>
    bundlesBy('source', views.sourceKeyOf(source.kind, source));
  return [
    changesTo(bundles, { when: instructionsChanged }),
    changesTo(hub.cache(views.sources.ConfigMap), { map: readers }),
    changesTo(hub.cache(views.sources.Secret), { map: readers }),
    changesTo(hub.cache(views.works), {
      map: ({ metadata }) => bundlesBy('worksLabel', metadata.labels?.[BUNDLE_LABEL] ?? ''),
    }),
    changesTo(hub.cache(views.claims), {
      map: ({ bundle }) => (bundle ? [bundle] : []),
      when: (before, after) => before.label !== after.label,
    }),
    changesTo(hub.cache(views.clusters), { map: everyBundle, when: clusterChanged }),
    changesTo(hub.cache(views.clusterSets), { map: everyBundle, when: specChanged }),
    changesTo(hub.cache(views.bindings), {
      map: ({ metadata }) => bundlesBy('namespace', metadata.namespace),
    }),
    changesTo(hub.cache(views.placements), {
      map: (placement) => bundlesBy('placement', keyOf(placement)),
    }),
    changesTo(hub.cache(views.decisions), {
      map: (decision) => bundlesBy('placement', views.placementOf(decision)),
    }),
    gateTrigger(service),
  ];
}

function instructionsChanged(before: Stored<WorkBundle>, after: Stored<WorkBundle>): boolean {
  return (
    specChanged(before, after) ||
    !jsonEqual(before.metadata.annotations, after.metadata.annotations)
  );
}

function clusterChanged(before: Stored<ManagedCluster>, after: Stored<ManagedCluster>): boolean {
  const unversioned = (cluster: ManagedCluster): object => ({
    ...cluster,
    metadata: { ...cluster.metadata, resourceVersion: undefined },
  });
  return !jsonEqual(unversioned(before), unversioned(after));
}

/** A state message is never taken as an answer. It only prompts the gate to be asked again. */
export function gateTrigger({ hub, bus, memories }: Service): Trigger {
  const bundles = hub.cache(views.bundles);
  const followers = [bus.follow('GitLab'), bus.follow('TLSPolicy')];
  return (enqueue) => {
    for (const follower of followers) {
      follower.onChange((resource) => {
        const gated = resource
          ? bundles.lookup('gate', gateKeyOf(resource))
          : bundles.list().filter(({ spec }) => spec.readinessGates?.length);
        for (const key of gated.map(keyOf)) {
          memories.get(key)?.forgetGates(resource?.cluster);
          enqueue(key);
        }
      });
    }
    // Leadership ends only with the process.
    return () => undefined;
  };
}
