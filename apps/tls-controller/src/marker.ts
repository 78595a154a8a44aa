import { Gateway, GRPCRoute, HTTPRoute, ListenerSet } from '@keelson/api-gateway';
import { findCondition, jsonEqual, type Kind } from '@keelson/kube';
import type { Events } from '@keelson/operator';
import type { RuntimeContext } from '@keelson/tasks';
import QuickLRU from 'quick-lru';
import {
  MARK_CONTESTED,
  type Markable,
  type MarkedStatus,
  type Marking,
} from './decisions/affected.ts';
import type { WatchedGraph } from './graph/watched-graph.ts';
import { POLICY_GROUPS } from './policy-groups.ts';
import { RepeatedWrites } from './repeated-writes.ts';

const KINDS: Record<Markable['kind'], Kind<Gateway | ListenerSet | HTTPRoute | GRPCRoute>> = {
  Gateway,
  ListenerSet,
  HTTPRoute,
  GRPCRoute,
};

const MAX_CONTESTED = 50_000;

/**
 * Writes our conditions into the status of other people's objects. Some Gateway controllers, such as
 * Traefik, replace the whole status whenever it changes, so it gives way to a writer that insists.
 */
export class Marker {
  readonly #watched: Pick<WatchedGraph, 'writeStatus'>;
  readonly #events: Events;
  readonly #repeats = new RepeatedWrites();
  /** By UID: what was said when we gave way. */
  readonly #contested = new QuickLRU<string, string>({ maxSize: MAX_CONTESTED });

  constructor(watched: Pick<WatchedGraph, 'writeStatus'>, events: Events) {
    this.#watched = watched;
    this.#events = events;
  }

  /** Why the object is no longer marked, if it is not. Its policies' status keeps that for a restart. */
  contestOver({ node, marked, policies }: Marking, { logger }: RuntimeContext): string | undefined {
    const { object } = node;
    const { uid } = object.metadata;
    const message = contestMessage(node);
    const said = [
      this.#contested.get(uid),
      ...policies.map(
        (each) => findCondition(each.object.status?.conditions, MARK_CONTESTED)?.message,
      ),
    ];
    if (!said.includes(message)) {
      const marks = marksIn(marked);
      if (jsonEqual(marks, marksIn(object.status)) || !this.#repeats.isFutile(uid, marks))
        return undefined;
      logger.warn(message);
      this.#events.warning(object, MARK_CONTESTED, message);
    }
    this.#contested.set(uid, message);
    return message;
  }

  async write(marking: Marking, context: RuntimeContext): Promise<void> {
    const { kind, object } = marking.node;
    const { uid } = object.metadata;
    const status = this.contestOver(marking, context) ? marking.unmarked : marking.marked;
    const marks = marksIn(status);
    // The other writer may be one that keeps adding a mark, such as Kuadrant.
    if (jsonEqual(status ?? {}, object.status ?? {}) || this.#repeats.isFutile(uid, marks)) return;
    await this.#watched.writeStatus(KINDS[kind], object, status, context);
    this.#repeats.record(uid, marks);
  }
}

/** It names the class, so that a Gateway that moves to another controller is marked again. */
function contestMessage({ kind, object }: Markable): string {
  const itsClass = object.kind === 'Gateway' ? ` of class ${object.spec.gatewayClassName}` : '';
  return `Another writer keeps undoing the TLSPolicyAffected condition of ${kind} ${object.metadata.name}${itsClass}, so it is no longer set. Certificates are not affected`;
}

/** Without their times, which are new whenever a condition has to be added again. */
function marksIn(status: MarkedStatus | undefined): string[] {
  return [status, ...(status?.listeners ?? []), ...(status?.parents ?? [])]
    .flatMap((place) => place?.conditions ?? [])
    .filter(({ type }) => POLICY_GROUPS.some(({ affected }) => affected === type))
    .map(({ type, message, observedGeneration }) => `${type} ${message} ${observedGeneration}`);
}
