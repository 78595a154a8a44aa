import type { ObjectReference } from '@keelson/api-gateway';
import type { ListenerNode } from '../graph/nodes.ts';

interface ListenerSecrets {
  /** The Secrets that need a Certificate, without repeats, in the order of their references. */
  readonly names: readonly string[];
  /** What the listener asks for and cannot have, in words for its policy's status. */
  readonly skipped: readonly string[];
}

export function secretsOf({ object, listener }: ListenerNode): ListenerSecrets {
  const { mode = 'Terminate', certificateRefs = [] } = listener.tls ?? {};
  if (mode !== 'Terminate' || certificateRefs.length === 0) return { names: [], skipped: [] };
  if (!listener.hostname) {
    return { names: [], skipped: [`listener ${listener.name} is skipped: it has no hostname`] };
  }

  const names = new Set<string>();
  const skipped: string[] = [];
  for (const ref of certificateRefs) {
    const obstacle = obstacleTo(ref, object.metadata.namespace);
    if (obstacle) {
      skipped.push(
        `certificateRef ${ref.name} of listener ${listener.name} is skipped: ${obstacle}`,
      );
    } else {
      names.add(ref.name);
    }
  }
  return { names: [...names], skipped };
}

function obstacleTo(ref: ObjectReference, ownNamespace: string): string | undefined {
  const { group = '', kind = '', namespace } = ref;
  if (!['', 'core'].includes(group) || !['', 'Secret'].includes(kind)) return 'it is not a Secret';
  if (namespace && namespace !== ownNamespace) return `it is in another namespace, ${namespace}`;
  return undefined;
}
