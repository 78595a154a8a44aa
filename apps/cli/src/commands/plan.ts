import { WorkBundle } from '@keelson/apis/keelson';
import { ManagedCluster } from '@keelson/apis/ocm';
import { Client, keyOf, loadConnection } from '@keelson/kube';
import {
  loadRelease,
  rehearse,
  rehearseRemoval,
  type Release,
  type Source,
} from '@keelson/manifests';
import { Command, InvalidArgumentError, Option } from 'commander';
import { readBundleFile } from '../bundle/bundle-file.ts';
import { examples } from '../examples.ts';
import { fleetOf, sourceOn, worksOn } from '../plan/hub.ts';
import { planLines } from '../plan/report.ts';
import { sourceIn } from '../plan/file-source.ts';
import { print, safeText } from '../terminal.ts';

interface PlanOptions {
  readonly filename?: string;
  readonly namespace?: string;
  readonly cluster?: string;
  readonly manifestLimit: number;
  readonly offline?: boolean;
  readonly kubeconfig?: string;
  readonly context?: string;
}

const DEFAULT_MANIFEST_LIMIT = 512_000;
const EXIT_HELD = 2;

function parseBytes(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Write a number of bytes, such as 512000.');
}

async function load(
  name: string | undefined,
  options: PlanOptions,
  hub?: Hub,
): Promise<{ bundle: WorkBundle; release: Release }> {
  const file = options.filename
    ? await readBundleFile(options.filename, { name, namespace: options.namespace })
    : undefined;
  const bundle = file?.bundle ?? (await bundleOnHub(name, options, hub));
  const { namespace } = bundle.metadata;
  const getSource = async (kind: Source['kind'], source: string): Promise<Source | undefined> =>
    (file && sourceIn(file, kind, source)) ??
    (hub && (await sourceOn(hub.client, kind, { namespace, name: source })));
  const release = await loadRelease(bundle.spec, getSource);
  print(safeText(`WorkBundle ${keyOf(bundle)}, revision ${release.revision}`));
  for (const hook of release.skippedHooks) print(safeText(`This hook will not run: ${hook}`));
  return { bundle, release };
}

interface Hub {
  readonly client: Client;
  readonly namespace: string;
}

async function bundleOnHub(
  name: string | undefined,
  options: PlanOptions,
  hub: Hub | undefined,
): Promise<WorkBundle> {
  if (!name || !hub)
    throw new Error('Pass -f with a bundle file, or the name of a bundle on the hub');
  const ref = { namespace: options.namespace ?? hub.namespace, name };
  const bundle = await hub.client.get(WorkBundle, ref);
  if (!bundle)
    throw new Error(`WorkBundle ${keyOf(ref)} is not on the hub: check --namespace, or pass -f`);
  return bundle;
}

/** Clusters whose plans are the same are shown once. */
function show(plans: ReadonlyMap<string, readonly string[]>): void {
  for (const [text, clusters] of plans) print(`\n${safeText(clusters.join(', '))}:\n${text}`);
}

function textOf(lines: readonly string[]): string {
  return lines.map((line) => `  ${safeText(line)}`).join('\n');
}

async function planOffline(name: string | undefined, options: PlanOptions): Promise<void> {
  const { bundle, release } = await load(name, options);
  const { apiVersion, kind } = ManagedCluster;
  const cluster = { apiVersion, kind, metadata: { name: 'offline' }, spec: {} };
  const { manifestLimit } = options;
  // With no cluster there are no values, and each ${NAME} stands for itself.
  const rehearsal = await rehearse({
    release: { ...release, variables: {} },
    bundle,
    cluster,
    manifestLimit,
    works: [],
  });
  show(new Map([[textOf(planLines([], rehearsal, manifestLimit)), ['A new cluster']]]));
  if (rehearsal.hold) process.exitCode = EXIT_HELD;
}

async function planOnHub(name: string | undefined, options: PlanOptions, hub: Hub): Promise<void> {
  const { bundle, release } = await load(name, options, hub);
  const { manifestLimit } = options;
  const { selected, deselected, passed } = await fleetOf(hub.client, bundle);
  const clusters = new Map(selected.map((cluster) => [cluster.metadata.name, cluster]));
  const names = [...clusters.keys(), ...deselected].filter(
    (each) => each === (options.cluster ?? each),
  );
  if (names.length === 0 && options.cluster) {
    throw new Error(
      `The bundle does not select ${options.cluster}: leave out --cluster to see which clusters it does`,
    );
  }
  if (selected.length === 0)
    print(
      "No cluster is selected: check the targets, and the namespace's ManagedClusterSetBindings.",
    );

  const plans = new Map<string, string[]>();
  for (const clusterName of names) {
    const cluster = clusters.get(clusterName);
    const works = await worksOn(hub.client, bundle, clusterName);
    const rehearsal = await (cluster
      ? rehearse({
          release,
          bundle,
          cluster,
          manifestLimit,
          works,
          passed: passed.get(clusterName) === release.revision,
        })
      : rehearseRemoval({ bundle, works }));
    if (rehearsal.hold) process.exitCode = EXIT_HELD;
    const text = textOf([
      ...(cluster ? [] : ['No longer selected.']),
      ...planLines(works, rehearsal, manifestLimit),
    ]);
    plans.set(text, [...(plans.get(text) ?? []), clusterName]);
  }
  show(plans);
}

async function run(name: string | undefined, options: PlanOptions): Promise<void> {
  if (options.offline) return planOffline(name, options);
  if (!name && !options.filename)
    throw new Error('Pass -f with a bundle file, or the name of a bundle on the hub');
  const connection = loadConnection({ path: options.kubeconfig, context: options.context });
  const client = new Client(connection);
  try {
    await planOnHub(name, options, { client, namespace: connection.namespace ?? 'default' });
  } finally {
    client.close();
  }
}

export const plan = new Command('plan')
  .summary('Show what a WorkBundle would change on each cluster')
  .description(
    'Shows how a bundle packs into ManifestWorks, and which objects would be added, changed, moved or removed. ' +
      'It writes nothing and prints no values. Exits with 0, with 2 if a cluster would be held, and with 1 on an error.',
  )
  .argument('[name]', 'A bundle on the hub, or one of several in the file')
  .option('-f, --filename <path>', 'A file with the bundle and its sources; - for standard input')
  .option('-n, --namespace <name>', "The bundle's namespace; default: the file's, or the context's")
  .option('--cluster <name>', 'Only this ManagedCluster')
  .option(
    '--manifest-limit <bytes>',
    "The work-distributor's --manifest-limit",
    parseBytes,
    DEFAULT_MANIFEST_LIMIT,
  )
  .addOption(
    new Option('--offline', 'Ask no hub, and plan for a new cluster').conflicts([
      'cluster',
      'kubeconfig',
      'context',
    ]),
  )
  .option('--kubeconfig <path>', "The hub's kubeconfig")
  .option('--context <name>', "The hub's context")
  .addHelpText(
    'after',
    examples({
      'Before applying a release': 'keelson plan -f shop.yaml',
      'What one cluster still lacks': 'keelson plan shop -n platform --cluster edge-2',
      'With no access to the hub': 'keelson plan -f shop.yaml --offline',
    }),
  )
  .action(run);
