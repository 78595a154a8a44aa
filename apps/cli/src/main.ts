import { Command } from 'commander';
import { runProgram } from './program.ts';

/** The workspace's version, which the bundler fills in. */
declare const KEELSON_VERSION: string;

const program = new Command('keelson')
  .description('Watches and drives a fleet that runs the Keelson operators.')
  .version(KEELSON_VERSION)
  .enablePositionalOptions();

await runProgram(program, [
  // One line per command.
]);
