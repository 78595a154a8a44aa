import { InternalRequest } from '@keelson/api-konflux';
import { durationMs } from '@keelson/api-schema';
import { Client, loadConnection, safeText } from '@keelson/kube';
import { asError } from '@keelson/tasks';
import { Command, InvalidArgumentError, Option } from 'commander';
import { dump } from 'js-yaml';
import { NarrowestLists, wasAdmitted } from './decisions/narrowest-lists.ts';

const EXAMPLES = `
Examples:
  # See what the last 30 days of requests need
  keelson allow-lists --context hub
  # The config's part, for kubectl patch --type merge --patch-file
  keelson allow-lists --context hub -o config > config-patch.yaml
  # The chart's part, for helm upgrade --values
  keelson allow-lists --context hub -o values > lists.yaml`;

interface Options {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly namespace?: string;
  readonly since: number;
  readonly includeRejected?: boolean;
  readonly gitUrlParam?: string[];
  readonly gitRevisionParam?: string[];
  readonly output?: 'config' | 'values' | 'flags';
}

export async function runAllowListsCommand(args: readonly string[]): Promise<void> {
  const command = new Command('keelson allow-lists')
    .description(
      "Reads a cluster's recent InternalRequests, and prints the narrowest lists with which the internalrequest-controller would have allowed them. It changes nothing.",
    )
    .addOption(
      new Option(
        '-o, --output <part>',
        "print one part; default: the config's and the chart's",
      ).choices(['config', 'values', 'flags']),
    )
    .addOption(
      new Option('--since <duration>', 'how far back to read')
        .argParser(parseAge)
        .default(parseAge('720h'), '720h'),
    )
    .option('--include-rejected', 'also count rejected and waiting requests, which anyone can make')
    .option('--git-url-param <name...>', 'as the controller is given it')
    .option('--git-revision-param <name...>', 'as the controller is given it')
    .option('-n, --namespace <name>', 'default: all namespaces')
    .option('--kubeconfig <path>', 'default: KUBECONFIG, then ~/.kube/config')
    .option('--context <name>', 'the cluster where requests are made')
    .addHelpText('after', EXAMPLES)
    .action(async (options: Options) => {
      process.stdout.write(render(await gather(options), options));
    });
  try {
    await command.parseAsync(args, { from: 'user' });
  } catch (error) {
    note(`keelson: ${asError(error).message}`);
    process.exitCode = 1;
  }
}

function parseAge(text: string): number {
  const ms = durationMs(text) ?? 0;
  if (ms > 0) return ms;
  throw new InvalidArgumentError('Give a duration in hours or minutes, such as 168h.');
}

async function gather(options: Options): Promise<NarrowestLists> {
  const { kubeconfig, context, namespace, since, includeRejected } = options;
  const { gitUrlParam: urlParams = [], gitRevisionParam: revisionParams = [] } = options;
  const found = new NarrowestLists({ urlParams, revisionParams });
  const client = new Client(loadConnection({ path: kubeconfig, context, env: process.env }));
  try {
    for await (const { items } of client.pages(InternalRequest, { namespace, pageSize: 100 })) {
      for (const request of items) {
        const isRecent = Date.now() - Date.parse(request.metadata.creationTimestamp) <= since;
        if (isRecent && (includeRejected === true || wasAdmitted(request))) found.add(request);
      }
    }
  } finally {
    client.close();
  }
  for (const cause of found.leftOut) note(`Left out ${cause}`);
  // Empty lists, once applied, would reject every request.
  if (found.count === 0) {
    throw new Error(
      'Found no request to allow. Check --context, or try --since or --include-rejected',
    );
  }
  note(`These lists allow ${found.count} of ${found.count + found.leftOut.length} requests.`);
  return found;
}

function render(found: NarrowestLists, { output }: Options): string {
  const { namespaces, urls, resolvers, revisions, serviceAccounts } = found.lists();
  if (output === 'flags') {
    return [
      ...resolvers.map((entry) => `--allowed-resolver=${entry}\n`),
      ...revisions.map((entry) => `--allowed-revision=${entry}\n`),
      ...serviceAccounts.map((entry) => `--allowed-service-account=${entry}\n`),
    ].join('');
  }
  const yaml = (value: object): string => dump(value, { lineWidth: -1 });
  const parts = {
    config: yaml({ spec: { allowList: namespaces, allowedGitResolverURLs: urls } }),
    values: yaml({
      allowedResolvers: resolvers,
      allowedRevisions: revisions,
      allowedServiceAccounts: serviceAccounts,
    }),
  };
  return output
    ? parts[output]
    : `# For the InternalServicesConfig\n${parts.config}---\n# For the Helm chart\n${parts.values}`;
}

function note(text: string): void {
  process.stderr.write(`${safeText(text)}\n`);
}
