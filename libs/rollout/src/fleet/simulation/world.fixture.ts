import * as fc from 'fast-check';
import { membershipOf, presenceOf } from '../membership.ts';

export const GRACE_MS = 10_000;
export const CONFIRM = 'keelson.dev/confirm-removal';
const GROUPS = ['canary', 'early', 'early', 'late', 'late'];
const NAMES = [...'cadbe'];

/**
 * A fleet reduced to what deciding depends on. Each cluster's works are one record of what they hold.
 * The revision `bad` and the value `bad` fail wherever they land.
 */
export class World {
  nowMs = Date.parse('2026-01-01T00:00:00Z');
  revision = 'one';
  settled = true;
  busIsUp = true;
  clusters = NAMES.map((name, index) => ({
    name,
    group: GROUPS[index],
    selected: true,
    online: true,
    value: 'one',
    /** Its agent applies nothing. */
    silent: false,
    ill: false,
    gateOpen: true,
    upgradable: true,
    works: undefined,
    version: 0,
  }));

  constructor({ perGroup, canary, gates, checks, preflight, byPlacement, maxRemovals, ...limits }) {
    const { maxConcurrency, ...settings } = limits;
    settings.mandatoryDecisionGroups = canary ? [{ groupName: 'canary' }] : [];
    const spec = {
      targets: { maxRemovals },
      rolloutStrategy: perGroup
        ? { type: 'ProgressivePerGroup', progressivePerGroup: settings }
        : { type: 'Progressive', progressive: { maxConcurrency, ...settings } },
      readinessGates: gates ? [{}] : [],
      upgradeChecks: checks ? [{}] : [],
      preflight: preflight ? { cluster: 'private', request: {} } : undefined,
    };
    this.byPlacement = byPlacement;
    this.bundle = { metadata: { name: 'shop', generation: 1, annotations: {} }, spec };
  }

  /** Whether the targets select it. A Placement leaves out offline clusters. */
  selects({ selected, online }) {
    return selected && (online || !this.byPlacement);
  }

  isWell({ works, value, ill }) {
    return (
      works?.applied === true &&
      works.revision === this.revision &&
      works.value === value &&
      !ill &&
      !isBad(works)
    );
  }

  factsOf(cluster, row, answers) {
    const { name, group, online, value, works, version, ill } = cluster;
    const conditions = [
      { type: 'ManagedClusterConditionAvailable', status: online ? 'True' : 'Unknown' },
    ];
    const managed = { metadata: { name }, spec: {}, status: { conditions } };
    const targets = {
      byPlacement: this.byPlacement,
      settled: this.settled,
      allows: () => true,
      select: () =>
        this.selects(cluster) ? { group, groupIndex: GROUPS.indexOf(group) } : undefined,
    };
    const hasWorks = works !== undefined;
    const membership = membershipOf(targets, managed, { row, hasWorks });
    const hasWrites = membership
      ? works?.revision !== this.revision || works.value !== value
      : hasWorks;
    const [state, reason] =
      hasWrites || !works?.applied
        ? ['Progressing', 'Applying']
        : isBad(works)
          ? ['Failed', 'ApplyFailed']
          : ill
            ? ['Progressing', 'NotReady']
            : ['Healthy', 'Healthy'];
    return {
      name,
      presence: presenceOf(managed),
      membership,
      offer: { values: value },
      hasWorks,
      digest: `${works?.revision} ${works?.value}`,
      refusal: value === 'missing' ? { reason: 'MissingValue', message: 'no value' } : undefined,
      progress: {
        state,
        reason,
        message: membership ? reason : '',
        hasWrites,
        version: `${this.revision} ${version}`,
      },
      gates: answers.get(`gates ${name}`),
      upgradeChecks: answers.get(`upgradeChecks ${name}`),
      gateAlarm: !cluster.gateOpen,
    };
  }

  edit(spec = {}, annotations = {}) {
    const { metadata } = this.bundle;
    this.bundle = {
      ...this.bundle,
      metadata: {
        ...metadata,
        generation: metadata.generation + Number(Object.keys(spec).length > 0),
        annotations: { ...metadata.annotations, ...annotations },
      },
      spec: { ...this.bundle.spec, ...spec },
    };
  }
}

const isBad = ({ revision, value }) => revision === 'bad' || value === 'bad';
const often = (weight, arbitrary) => ({ weight, arbitrary });
const mostly = fc.constantFrom(true, true, false);

const clusterEvent = fc.record({
  cluster: fc.nat(NAMES.length - 1),
  change: fc.oneof(
    fc.record({ online: mostly }),
    fc.record({ selected: fc.boolean() }),
    fc.record({ silent: fc.boolean() }),
    fc.record({ ill: fc.boolean() }),
    fc.record({ gateOpen: mostly }),
    fc.record({ upgradable: fc.boolean() }),
    fc.record({ value: fc.constantFrom('one', 'two', 'bad', 'missing') }),
    fc.record({ group: fc.constantFrom(...GROUPS) }),
  ),
});

export const histories = fc.record({
  settings: fc.record({
    perGroup: fc.constantFrom(false, false, true),
    canary: fc.boolean(),
    gates: fc.constantFrom(false, false, true),
    checks: fc.constantFrom(false, false, true),
    preflight: fc.constantFrom(false, false, true),
    byPlacement: fc.boolean(),
    maxRemovals: fc.nat(2),
    maxConcurrency: fc.integer({ min: 1, max: 3 }),
    maxFailures: fc.nat(1),
    minSuccessTime: fc.constantFrom('0', '4s'),
    progressDeadline: fc.constantFrom('12s', 'None'),
  }),
  events: fc.array(
    fc.oneof(
      often(10, clusterEvent),
      often(6, fc.record({ seconds: fc.constantFrom(1, 4, 12) })),
      often(3, fc.record({ revision: fc.constantFrom('one', 'two', 'three', 'bad') })),
      often(1, fc.record({ relabel: fc.constantFrom('one', 'two', 'bad') })),
      often(1, fc.record({ suspend: fc.constantFrom(false, false, true) })),
      often(1, fc.record({ settled: mostly })),
      often(1, fc.record({ busIsUp: mostly })),
      often(1, fc.record({ annotate: fc.constantFrom('retry', 'confirm') })),
      often(2, fc.record({ crash: fc.constantFrom('now', 'beforeStoring', 'beforeWriting') })),
    ),
    { maxLength: 24, size: 'max' },
  ),
});
