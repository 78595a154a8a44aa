import type { Pod } from '@keelson/api-workloads';
import { isConditionTrue } from '@keelson/kube';
import type { Backends } from './readiness.ts';

/** On a webservice pod: the checks that fail, out of `database`, `redis` and `gitaly`. */
const FAILING_CHECKS_ANNOTATION = 'sandbox.keelson.dev/failing-checks';

/** A backend with pods answers while one of them is Ready. One with none is external, and answers. */
export function backendsOf(release: string, namespacePods: readonly Pod[]): Backends {
  const pods = namespacePods.filter(
    ({ metadata: { labels = {} } }) =>
      (labels['release'] ?? labels['app.kubernetes.io/instance']) === release,
  );
  const failing = pods.flatMap(
    ({ metadata }) => metadata.annotations?.[FAILING_CHECKS_ANNOTATION]?.split(/[\s,]+/) ?? [],
  );
  const answers = (check: string, app: string): boolean => {
    const own = pods.filter(
      ({ metadata: { labels = {} } }) =>
        (labels['app'] ?? labels['app.kubernetes.io/name']) === app,
    );
    return !failing.includes(check) && (own.length === 0 || own.some(isReady));
  };
  return {
    database: answers('database', 'postgresql'),
    redis: answers('redis', 'redis'),
    gitaly: { default: answers('gitaly', 'gitaly') },
  };
}

function isReady({ status }: Pod): boolean {
  return isConditionTrue(status?.conditions, 'Ready');
}
