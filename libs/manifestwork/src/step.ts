import { ManifestWork, type Manifest, type ManifestWorkSpec } from '@keelson/api-ocm';
import type { Draft } from './draft.ts';
import { idOf } from './identity.ts';
import { lettingGo } from './orphaning.ts';
import { asStored } from './stored-form.ts';
import { isUpToDate, type WorkSummary } from './summary.ts';

export interface WorkStep {
  /** Only works that are new or differ. */
  apply: ManifestWork[];
  /** To be deleted once every apply has succeeded. */
  delete: WorkSummary[];
  /** The works that the builder was shown. An applier overwrites no other spec. */
  builtFrom?: readonly WorkSummary[];
}

/** Gives drafts their bodies. If some of those are in works known only by summary, it names them instead. */
export function stepOf(
  drafts: readonly Draft[],
  existing: readonly (ManifestWork | WorkSummary)[],
): WorkStep & { unread: string[] } {
  const specs = new Map(
    existing.flatMap((work) => ('spec' in work ? [[work.metadata.name, work.spec] as const] : [])),
  );
  const unread = new Set<string>();
  const specOf = ({ metadata: { name } }: WorkSummary): ManifestWorkSpec => {
    if (!specs.has(name)) unread.add(name);
    return specs.get(name) ?? {};
  };
  const bodiesOf = ({ content }: Draft): Manifest[] =>
    content.flatMap((entry) =>
      'body' in entry
        ? asStored(entry.body)
        : (specOf(entry.work).workload?.manifests?.find((old) => idOf(old) === entry.id) ?? []),
    );

  const step: WorkStep = { apply: [], delete: [] };
  for (const draft of drafts) {
    const { action, metadata, settings, bin, dropped } = draft;
    if (action === 'write') {
      step.apply.push(workOf(metadata, { workload: { manifests: bodiesOf(draft) }, ...settings }));
    } else if (action === 'orphan' && bin.existing) {
      const spec = lettingGo(bin.existing, specOf(bin.existing), dropped, settings.deleteOption);
      const work = workOf(metadata, spec);
      if (!isUpToDate(bin.existing, work)) step.apply.push(work);
    } else if (action === 'delete' && bin.existing) {
      step.delete.push(bin.existing);
    }
  }
  return unread.size > 0 ? { apply: [], delete: [], unread: [...unread] } : { ...step, unread: [] };
}

function workOf(metadata: ManifestWork['metadata'], spec: ManifestWorkSpec): ManifestWork {
  return { apiVersion: ManifestWork.apiVersion, kind: ManifestWork.kind, metadata, spec };
}
