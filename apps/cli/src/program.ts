import type { Command } from 'commander';
import { CommandError } from './command-error.ts';
import { note } from './terminal.ts';

/** Runs the command that was asked for. Whatever it throws becomes one line and an exit code. */
export async function runProgram(program: Command, commands: readonly Command[]): Promise<void> {
  // A reader that has seen enough, such as `head`, is not an error.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit();
    note(`keelson: cannot write the output: ${error.message}`);
    process.exit(1);
  });
  for (const command of commands) {
    program.addCommand(command.showHelpAfterError(`See keelson ${command.name()} --help.`));
  }
  try {
    await program.parseAsync();
  } catch (error) {
    note(`keelson: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = error instanceof CommandError ? error.exitCode : 1;
    // A dial that timed out leaves its socket open, which would keep the process alive.
    process.stdout.write('', () => process.exit());
  }
}
