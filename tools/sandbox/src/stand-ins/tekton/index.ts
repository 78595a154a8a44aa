import { PipelineRun, TaskRun } from '@keelson/api-tekton';
import type { Stored } from '@keelson/kube';
import type { SandboxCluster } from '@keelson/testing';
import { crdSet, smallCrd } from '../../crds.ts';
import { isReal } from '../../real/index.ts';
import { startRealTekton } from '../../real/tekton.ts';
import type { TektonBackEnd } from './back-end.ts';
import { startStandIn } from './controller.ts';

const SUCCEEDED = '.status.conditions[?(@.type=="Succeeded")]';
const printerColumns = [
  { name: 'Succeeded', type: 'string', jsonPath: `${SUCCEEDED}.status` } as const,
  { name: 'Reason', type: 'string', jsonPath: `${SUCCEEDED}.reason` } as const,
];

export const tektonCrds = crdSet({
  real: 'tekton/manifests/release.yaml',
  upstream: 'tekton',
  small: [smallCrd(PipelineRun, { printerColumns }), smallCrd(TaskRun, { printerColumns })],
});

export interface Tekton extends TektonBackEnd {
  readonly real: boolean;
  /** Every run that was ever let start, deleted ones too, as it was then. */
  runs(): Stored<PipelineRun>[];
}

/** Tekton's real programs if they are given, else a stand-in. Both run the catalog's pipelines. */
export async function startTekton(cluster: SandboxCluster): Promise<Tekton> {
  const real = isReal('tekton');
  const backEnd = await (real ? startRealTekton(cluster) : startStandIn(cluster));

  const started = new Map<string, Stored<PipelineRun>>();
  const remember = (run: Stored<PipelineRun>): void => {
    const { uid } = run.metadata;
    if (run.spec?.status !== 'PipelineRunPending' && !started.has(uid)) started.set(uid, run);
  };
  await cluster.react('tekton', PipelineRun, remember, { onDelete: remember });
  return { ...backEnd, real, runs: () => [...started.values()] };
}
