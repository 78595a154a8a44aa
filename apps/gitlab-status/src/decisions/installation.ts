import {
  COMPONENT_NAMES,
  type ComponentName,
  type GitLab,
  type GitLabStatus,
} from '@keelson/api-gitlab';
import type { DaemonSet, Deployment, Job, Pod, StatefulSet } from '@keelson/api-workloads';
import { controllerOf, type KubeObject, matchesSelector } from '@keelson/kube';
import { type Component, COMPONENTS, MIGRATIONS_APP } from '../components.ts';
import { identify, type Labelled, ownerKeysOf, POD_SELECTORS, releaseOf } from '../labels.ts';

type Replicated = Deployment | StatefulSet | DaemonSet;

export type ReleaseObject = Replicated | Job | Pod;

export interface Workload<T = Replicated> {
  readonly object: T;
  /** Its own pods that have not ended, by name. */
  readonly pods: readonly Pod[];
  /** If not, `pods` is empty, and only its controller's counts tell how it is doing. */
  readonly podsAreWatched: boolean;
}

export interface InstalledComponent extends Component {
  readonly name: ComponentName;
  /** By name. Empty when it is missing or lives outside the release. */
  readonly workloads: readonly Workload[];
  /** It was in the release, and nothing shows that it left on purpose. */
  readonly removed?: boolean;
}

export interface Installation {
  readonly release: string;
  /** Every component that is not ignored, with the need that the spec gives it. */
  readonly components: readonly InstalledComponent[];
  readonly migrations: readonly Workload<Job>[];
  /** Workloads of the release that are no known component. */
  readonly unknown: readonly Workload[];
}

const ROLE_LABEL = 'app.kubernetes.io/component';
const BACKGROUND_CHECK_LABEL = 'gitlab.com/batched-background-migrations-check';

/** Sorts objects into the components of one release, and drops the look-alikes. */
export function assemble(gitlab: GitLab, objects: readonly ReleaseObject[]): Installation {
  const { required = [], ignored = [], ignoredWorkloads = [] } = gitlab.spec?.components ?? {};
  const keys = ownerKeysOf(gitlab);
  const isOurs = (labelled: Labelled): boolean =>
    identify(labelled).owners.some((owner) => keys.includes(owner));
  // An object that carries two sets of labels is seen twice.
  const unique = new Map(objects.map((object) => [object.metadata.uid, object]));
  const sorted = [...unique.values()]
    .filter(({ metadata }) => isOurs(metadata))
    .sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
  const pods = sorted
    .filter((object) => object.kind === 'Pod')
    .filter(({ status }) => status?.phase !== 'Succeeded' && status?.phase !== 'Failed');
  const withPods = <T extends Replicated | Job>(object: T): Workload<T> => {
    const { labels } = object.spec.template.metadata ?? {};
    const podsAreWatched =
      isOurs({ namespace: object.metadata.namespace, labels }) &&
      POD_SELECTORS.some((selector) => matchesSelector(selector, labels));
    return { object, pods: pods.filter((pod) => owns(object, pod)), podsAreWatched };
  };
  const workloads = sorted
    .filter((object) => object.kind !== 'Pod' && object.kind !== 'Job')
    .filter(({ metadata }) => !ignoredWorkloads.includes(metadata.name))
    .map(withPods);
  const names = workloads.map(({ object }) => componentOf(object));
  const partsOf = (name?: ComponentName): Workload[] =>
    workloads.filter((_, index) => names[index] === name);

  return {
    release: releaseOf(gitlab),
    components: COMPONENT_NAMES.filter((name) => !ignored.includes(name)).map((name) => ({
      ...COMPONENTS[name],
      ...(required.includes(name) && { need: 'Always' }),
      name,
      workloads: partsOf(name),
    })),
    migrations: sorted
      .filter((object) => object.kind === 'Job')
      .filter(
        ({ metadata }) => identify(metadata).app === MIGRATIONS_APP && !metadata.deletionTimestamp,
      )
      .filter((job) => job.metadata.labels?.[BACKGROUND_CHECK_LABEL] !== 'true')
      .map(withPods),
    unknown: partsOf(undefined),
  };
}

export function isInstalled(installation: Installation): boolean {
  return workloadsOf(installation).length + installation.migrations.length > 0;
}

/** The stored status, unless it is about another release or one that has gone. */
export function previousStatus({ status = {} }: GitLab, installation: Installation): GitLabStatus {
  const { release = installation.release } = status;
  return release === installation.release && isInstalled(installation) ? status : {};
}

export function workloadsOf({ components }: Installation, name?: ComponentName): Workload[] {
  return components
    .filter((component) => name === undefined || component.name === name)
    .flatMap((component) => component.workloads);
}

export function nameOf({ object }: Workload<KubeObject>): string {
  return `${object.kind} ${object.metadata.name}`;
}

function componentOf(object: Replicated): ComponentName | undefined {
  const { app = '' } = identify(object.metadata);
  // Where the role is absent or only repeats the app, there are no replicas to tell apart.
  const role = object.metadata.labels?.[ROLE_LABEL] ?? app;
  // NGINX's chart has a second workload, which serves only error pages.
  if (role === 'default-backend') return undefined;
  return COMPONENT_NAMES.find((name) => {
    const { kind = object.kind, apps, writers } = COMPONENTS[name];
    return (
      apps.includes(app) &&
      object.kind === kind &&
      (!writers || role === app || writers.includes(role))
    );
  });
}

function owns(owner: Replicated | Job, pod: Pod): boolean {
  const controller = controllerOf(pod);
  if (!controller) return false;
  if (owner.kind !== 'Deployment') return controller.uid === owner.metadata.uid;
  // A ReplicaSet's name gives away its Deployment, which spares a watch on every ReplicaSet.
  const hash = pod.metadata.labels?.['pod-template-hash'] ?? '';
  return (
    controller.kind === 'ReplicaSet' &&
    controller.name === `${owner.metadata.name}-${hash}` &&
    matchesSelector(owner.spec.selector, pod.metadata.labels)
  );
}
