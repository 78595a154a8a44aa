import { CRD, groupKindOf, isTerminating, type WorkSummary } from '@keelson/manifestwork';
import type { Entry } from '../release/entry.ts';
import { amended, replacing } from './amend.ts';
import { isFoundation } from './change.ts';
import { type Delivery, packedEntries } from './delivery.ts';
import { pack } from './packed.ts';
import { applying, type Progress, progressing, together } from './stage.ts';
import { manifestConfigsOf } from './work-settings.ts';

/** Sends new Namespaces and CRDs ahead, and changes nothing that is on the cluster. */
export async function deliverFoundation(delivery: Delivery): Promise<Progress> {
  const { works, packed, naming } = delivery;
  const missing = packedEntries(delivery).filter(({ id }) => isFoundation(id) && !packed.has(id));
  const isUnderWay = [...works.values()].some(
    (work) =>
      naming.isPacked(work) &&
      !isTerminating(work) &&
      !work.agent.current &&
      work.manifests.every(({ id }) => isFoundation(id)),
  );
  if (missing.length === 0 && !isUnderWay) return {};

  const unused: string[] = [];
  for (let index = 0; unused.length < missing.length; index++) {
    if (!works.has(naming.packed(index))) unused.push(naming.packed(index));
  }
  const { apply } = await pack(delivery, missing, [], (index) => unused[index] ?? '');
  const message = 'Waiting for the agent to apply the Namespaces and CRDs that the rest may need';
  return { apply, cause: progressing('Applying', message) };
}

/**
 * Holds back every other change until the cluster serves the release's CRDs. The agent would go on
 * past one that is refused, and give an operator a version that it cannot run with.
 */
export async function deliverDefinitions(delivery: Delivery): Promise<Progress> {
  const { packed } = delivery;
  const entries = packedEntries(delivery);
  const definitions = entries.filter(({ id }) => groupKindOf(id) === CRD);
  const isPending = ({ id, hash }: Entry): boolean =>
    !isFoundation(id) && packed.get(id)?.hash !== hash;
  if (definitions.length === 0 || !entries.some(isPending)) return {};
  if (definitions.some(({ id }) => !packed.has(id))) return deliverFoundation(delivery);

  const byWork = new Map<WorkSummary, Entry[]>();
  for (const entry of definitions) {
    const work = packed.get(entry.id)?.work;
    if (work) byWork.set(work, [...(byWork.get(work) ?? []), entry]);
  }
  return together(
    await Promise.all([...byWork].map(([work, held]) => updateIn(work, held, delivery))),
  );
}

async function updateIn(work: WorkSummary, wanted: Entry[], delivery: Delivery): Promise<Progress> {
  const changed = wanted.find(({ id, hash }) => delivery.packed.get(id)?.hash !== hash);
  if (!changed) return together(wanted.map((entry) => ({ cause: delivery.judge(entry, work) })));

  const sizes = new Map([...work.manifests, ...wanted].map(({ id, size }) => [id, size]));
  // Only the builder can make room. It moves the rest out, and holds that back behind the CRDs.
  if ([...sizes.values()].reduce((sum, size) => sum + size) > delivery.manifestLimit) return {};
  const whole = await delivery.readWork(work.metadata.name);
  if (!whole) return { cause: applying(changed.id) };
  const others = (whole.spec.manifestConfigs ?? []).filter(
    ({ resourceIdentifier }) => resourceIdentifier.resource !== delivery.pluralOf(changed.id),
  );
  const manifests = replacing(
    whole,
    wanted.map(({ manifest }) => manifest),
  );
  const configs = [...manifestConfigsOf(wanted, delivery), ...others];
  return { apply: [amended(whole, manifests, configs)], cause: applying(changed.id) };
}
