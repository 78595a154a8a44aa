import { COMPONENT_NAMES, type ComponentName, type GitLab } from '@keelson/api-gitlab';
import type { Deployment, Job, Pod, StatefulSet } from '@keelson/api-workloads';
import { controllerOf, type KubeObject, matchesSelector } from '@keelson/kube';
import { type Component, COMPONENTS, MIGRATIONS_APP } from '../components.ts';
import { identify, releaseOf } from '../labels.ts';

export type ReleaseObject = Deployment | StatefulSet | Job | Pod;

export interface Workload<T = Deployment | StatefulSet> {
  readonly object: T;
  /** Its own pods that have not ended, by name. */
  readonly pods: readonly Pod[];
}

export interface InstalledComponent extends Component {
  readonly name: ComponentName;
  /** By name. Empty when it is missing or lives outside the release. */
  readonly workloads: readonly Workload[];
}

export interface Installation {
  readonly release: string;
  /** Every component that is not ignored, with the need that the spec gives it. */
  readonly components: readonly InstalledComponent[];
  readonly migrations: readonly Workload<Job>[];
}

const ROLE_LABEL = 'app.kubernetes.io/component';
const BACKGROUND_CHECK_LABEL = 'gitlab.com/batched-background-migrations-check';

/** Sorts a namespace's objects into the components of one release, and drops the look-alikes. */
export function assemble(gitlab: GitLab, objects: readonly ReleaseObject[]): Installation {
  const release = releaseOf(gitlab);
  const { required = [], ignored = [] } = gitlab.spec?.components ?? {};
  // An object that carries two sets of labels is seen twice.
  const unique = new Map(objects.map((object) => [object.metadata.uid, object]));
  const sorted = [...unique.values()].sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
  const pods = sorted
    .filter((object) => object.kind === 'Pod')
    .filter(({ status }) => status?.phase !== 'Succeeded' && status?.phase !== 'Failed');
  const owners = sorted
    .filter((object) => object.kind !== 'Pod')
    .filter((owner) => identify(owner)?.release === release);
  const replicated = owners.filter((owner) => owner.kind !== 'Job');
  const withPods = <T extends Deployment | StatefulSet | Job>(object: T): Workload<T> => ({
    object,
    pods: pods.filter((pod) => owns(object, pod)),
  });

  return {
    release,
    components: COMPONENT_NAMES.filter((name) => !ignored.includes(name)).map((name) => ({
      ...COMPONENTS[name],
      ...(required.includes(name) && { need: 'Always' }),
      name,
      workloads: replicated.filter((owner) => isPartOf(COMPONENTS[name], owner)).map(withPods),
    })),
    migrations: owners
      .filter((owner) => owner.kind === 'Job')
      .filter((job) => identify(job)?.app === MIGRATIONS_APP && !job.metadata.deletionTimestamp)
      .filter((job) => job.metadata.labels?.[BACKGROUND_CHECK_LABEL] !== 'true')
      .map(withPods),
  };
}

export function workloadsOf({ components }: Installation, name?: ComponentName): Workload[] {
  return components
    .filter((component) => name === undefined || component.name === name)
    .flatMap((component) => component.workloads);
}

export function nameOf({ object }: Workload<KubeObject>): string {
  return `${object.kind} ${object.metadata.name}`;
}

function isPartOf({ kind, app, labels, writers }: Component, object: KubeObject): boolean {
  // Where the role is absent or only repeats the app, there are no replicas to tell apart.
  const role = object.metadata.labels?.[ROLE_LABEL] ?? app;
  return (
    object.kind === kind &&
    identify(object)?.app === app &&
    matchesSelector({ matchLabels: labels }, object.metadata.labels) &&
    (!writers || role === app || writers.includes(role))
  );
}

function owns(owner: Deployment | StatefulSet | Job, pod: Pod): boolean {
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
