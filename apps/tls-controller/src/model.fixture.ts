import { findCondition, jsonEqual, keyOf } from '@keelson/kube';
import { markingOf } from './decisions/affected.ts';
import { admissionRecord } from './decisions/certificate.ts';
import { planScope } from './decisions/plan.ts';
import { policyStatus } from './decisions/policy-status.ts';
import { applyChange, trackChange } from './graph/changes.ts';
import { graphOf } from './graph/links.ts';
import { idOf, isRoute } from './graph/nodes.ts';
import { scopeAround } from './graph/scope.ts';
import { ready } from './objects.fixture.ts';
import { POLICY_GROUPS } from './policy-groups.ts';

export const START_MS = Date.parse('2030-01-01T00:00:00Z');

const idOfObject = (object) => idOf(object, object.metadata);

/** A cluster in memory, on which the controller's decisions are carried out one key at a time. */
export class Model {
  objects = new Map();
  facts = {
    graph: graphOf(),
    missing: [],
    groups: POLICY_GROUPS,
    watches: () => true,
    nowMs: START_MS,
  };
  queue = new Set();
  writes = [];
  /** Plays a mutating webhook on the controller's writes. */
  admit = (certificate) => certificate;
  #rechecks = new Map();
  #clock = 0;

  constructor(...objects) {
    this.apply(...objects);
  }

  /** Creates or edits an object, as the API server would. As in the controller, `quiet` queues nothing. */
  put(object, { quiet = false } = {}) {
    const before = this.objects.get(idOfObject(object));
    const after = JSON.parse(JSON.stringify({ status: before?.status, ...object }));
    const tick = ++this.#clock;
    const edited = !before || !jsonEqual(before.spec ?? {}, after.spec ?? {});
    after.metadata = {
      uid: `uid-${tick}`,
      creationTimestamp: new Date(tick * 1000).toISOString(),
      ...before?.metadata,
      annotations: undefined,
      ...after.metadata,
      generation: (before?.metadata.generation ?? 0) + Number(edited),
    };
    if (before) after.metadata.creationTimestamp = before.metadata.creationTimestamp;
    this.objects.set(idOfObject(object), after);
    if (quiet) applyChange(this.facts.graph, before, after);
    else this.#track(before, after);
    return after;
  }

  remove(object) {
    const before = this.objects.get(idOfObject(object));
    this.objects.delete(idOfObject(object));
    if (before) this.#track(before, undefined);
    return this;
  }

  apply(...objects) {
    for (const object of objects) this.put(object);
    return this.settle();
  }

  /** Marks every Certificate ready. */
  issue() {
    const issued = (each) => ({ ...each, status: ready(each.metadata.generation) });
    return this.apply(...this.all('Certificate').map(issued));
  }

  /** Lets time pass, and runs only the passes that have asked to be run by then. */
  wait(ms) {
    this.facts.nowMs += ms;
    for (const [key, atMs] of this.#rechecks) if (atMs <= this.facts.nowMs) this.queue.add(key);
    return this.settle();
  }

  settle() {
    for (let passes = 0; this.queue.size > 0; passes++) {
      if (passes > 100 * (this.objects.size + 1)) throw new Error('The controller never settles');
      this.reconcileNext();
    }
    return this;
  }

  reconcileNext() {
    const [key] = this.queue;
    this.queue.delete(key);
    const node = key && this.facts.graph.get(key);
    if (!node) return;
    if (isRoute(node)) this.reconcileRoute(node);
    else this.reconcileScope(scopeAround(this.facts.graph, node));
  }

  reconcileRoute(node) {
    this.#writeStatus(node.object, markingOf(this.facts, node).marked);
  }

  reconcileScope(scope) {
    const { wanted, orphans, assessments, markings, recheckAtMs } = planScope(this.facts, scope);
    this.#rechecks.set(scope.key, recheckAtMs);
    const written = new Map();
    for (const { certificate, existing, content } of wanted) {
      if (certificate === existing) continue;
      this.writes.push(`${existing ? 'update' : 'create'} ${certificate.metadata.name}`);
      const stored = this.put(this.admit(certificate), { quiet: !existing });
      written.set(keyOf(stored), stored);
      const record = admissionRecord(stored, content);
      const annotations = { ...stored.metadata.annotations, ...record };
      if (record) this.put({ ...stored, metadata: { ...stored.metadata, annotations } });
    }
    for (const orphan of orphans) {
      this.writes.push(`delete ${orphan.metadata.name}`);
      this.remove(orphan);
    }
    for (const each of assessments)
      this.#writeStatus(each.policy.object, policyStatus(each, written));
    for (const { node, marked } of markings) this.#writeStatus(node.object, marked);
  }

  all(kind) {
    return [...this.objects.values()].filter((object) => object.kind === kind);
  }

  get(kind, name) {
    return this.all(kind).find(({ metadata }) => metadata.name === name);
  }

  /** Each Certificate as `name: owner secret hostnames`. */
  certificates() {
    const summary = ({ metadata, spec }) => [
      metadata.name,
      [metadata.ownerReferences?.[0]?.name, spec.secretName, spec.dnsNames].join(' ').trim(),
    ];
    return Object.fromEntries(this.all('Certificate').map(summary));
  }

  condition(policyName, type) {
    return findCondition(this.get('TLSPolicy', policyName).status.conditions, type);
  }

  /** The Certificate writes that a change causes. */
  writesOf(change) {
    this.writes = [];
    change();
    this.settle();
    return this.writes.filter((write) => !write.startsWith('status'));
  }

  #writeStatus(object, status) {
    if (jsonEqual(object.status ?? {}, status ?? {})) return;
    this.writes.push(`status ${object.kind} ${object.metadata.name}`);
    this.put({ ...object, status }, { quiet: true });
  }

  #track(before, after) {
    const { scopes, routes } = trackChange(this.facts.graph, before, after);
    for (const key of [...scopes, ...routes]) this.queue.add(key);
  }
}
