import { ManagedCluster } from '@keelson/api-ocm';
import { type Client, keyOf, safeText } from '@keelson/kube';
import { DEFAULT_MANIFEST_LIMIT, rehearse, rehearseRemoval } from '@keelson/rollout';
import { Command, InvalidArgumentError, Option } from 'commander';
import { examples } from '../examples.ts';
import { type ClusterOptions, openCluster } from '../open-cluster.ts';
import { fleetOf, worksOn } from '../plan/hub.ts';
import { loadFromFile, loadFromHub, type Subject } from '../plan/load.ts';
import { planLines } from '../plan/report.ts';
import { note, print } from '../terminal.ts';

interface PlanOptions extends ClusterOptions {
  readonly filename?: string;
  readonly cluster?: string;
  readonly manifestLimit: number;
  readonly offline?: boolean;
}

const EXIT_HELD = 2;

function parseBytes(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Write a number of bytes, such as 512000.');
}

interface ClusterPlan {
  readonly name: string;
  readonly lines: readonly string[];
  readonly held: boolean;
}

async function planOffline(
  { bundle, release }: Subject,
  { manifestLimit }: PlanOptions,
): Promise<ClusterPlan> {
  const { apiVersion, kind } = ManagedCluster;
  const cluster = { apiVersion, kind, metadata: { name: 'offline' }, spec: {} };
  // With no cluster there are no values, and each ${NAME} stands for itself.
  const unfilled = { ...release, variables: {} };
  const outcome = await rehearse({ release: unfilled, bundle, cluster, manifestLimit, works: [] });
  const lines = planLines([], outcome, manifestLimit);
  return { name: 'A new cluster', lines, held: outcome.hold !== undefined };
}

async function planOnHub(
  client: Client,
  { bundle, release }: Subject,
  { cluster: only, manifestLimit }: PlanOptions,
): Promise<ClusterPlan[]> {
  const fleet = await fleetOf(client, bundle);
  const members = fleet.filter(({ name }) => name === (only ?? name));
  if (only && members.length === 0) {
    throw new Error(`The bundle does not select ${only}: leave out --cluster to see which it does`);
  }
  if (!fleet.some(({ cluster }) => cluster)) {
    note("No cluster is selected: check the targets, and the namespace's cluster set bindings.");
  }
  const plans: ClusterPlan[] = [];
  for (const { name, cluster, passed } of members) {
    const input = { bundle, works: await worksOn(client, bundle, name) };
    const outcome = await (cluster
      ? rehearse({ ...input, release, cluster, manifestLimit, passed: passed === release.revision })
      : rehearseRemoval(input));
    const lines = planLines(input.works, outcome, manifestLimit);
    if (!cluster) lines.unshift('No longer selected.');
    plans.push({ name, lines, held: outcome.hold !== undefined });
  }
  return plans;
}

/** Clusters whose plans are the same are shown together. */
function show({ bundle, release }: Subject, plans: readonly ClusterPlan[]): void {
  print(safeText(`WorkBundle ${keyOf(bundle)}, revision ${release.revision}`));
  for (const hook of release.skippedHooks) print(safeText(`This hook will not run: ${hook}`));
  const clusters = new Map<string, string[]>();
  for (const { name, lines } of plans) {
    const text = lines.map((line) => `  ${safeText(line)}`).join('\n');
    clusters.set(text, [...(clusters.get(text) ?? []), name]);
  }
  for (const [text, names] of clusters) print(`\n${safeText(names.join(', '))}:\n${text}`);
  if (plans.some(({ held }) => held)) process.exitCode = EXIT_HELD;
}

async function run(name: string | undefined, options: PlanOptions): Promise<void> {
  const { filename, namespace } = options;
  if (options.offline) {
    if (!filename) throw new Error('--offline needs a bundle file: pass -f');
    const subject = await loadFromFile(filename, { name, namespace }, undefined);
    show(subject, [await planOffline(subject, options)]);
    return;
  }
  if (!name && !filename) {
    throw new Error('Pass -f with a bundle file, or the name of a bundle on the hub');
  }
  const { client, namespace: hubNamespace } = openCluster(options);
  try {
    const subject = await (filename
      ? loadFromFile(filename, { name, namespace }, client)
      : loadFromHub(client, { name: name ?? '', namespace: hubNamespace }));
    show(subject, await planOnHub(client, subject, options));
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
  .option(
    '-n, --namespace <name>',
    "The bundle's namespace; default: the file's, or with a name the context's",
  )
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
