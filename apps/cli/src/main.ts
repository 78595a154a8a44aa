import { Command } from 'commander';
import { agentRole } from './commands/agent-role.ts';
import { allowLists } from './commands/allow-lists.ts';
import { bundle } from './commands/bundle.ts';
import { plan } from './commands/plan.ts';
import { request } from './commands/request.ts';
import { run } from './commands/run.ts';
import { status } from './commands/status.ts';
import { tap } from './commands/tap.ts';
import { topology } from './commands/topology.ts';
import { examples } from './examples.ts';
import { runProgram } from './program.ts';

/** The workspace's version, which the bundler fills in. */
declare const KEELSON_VERSION: string;

const program = new Command('keelson')
  .description('Watches and drives a fleet that runs the Keelson operators.')
  .version(KEELSON_VERSION)
  .addHelpText(
    'after',
    examples({
      'See how the fleet is doing': 'keelson status --nats-url nats://nats.example.com:4222',
      'Learn about one command': 'keelson tap --help',
    }),
  )
  .enablePositionalOptions();

await runProgram(program, [
  tap,
  status,
  request,
  allowLists,
  bundle,
  plan,
  agentRole,
  topology,
  run,
]);
