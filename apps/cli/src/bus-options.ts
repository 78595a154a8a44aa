import { busFlags, type BusLog } from '@keelson/bus';
import { type Flag, flagName, variableName } from '@keelson/operator';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { note } from './terminal.ts';

function optionOf(name: string, { description, form, parse }: Flag<unknown>): Option {
  if (form !== 'switch') return new Option(`${name} <value>`, description);
  // A bare switch would be turned on by any value of its variable, "false" included.
  return new Option(`${name} [true|false]`, description).argParser((text) => {
    try {
      return parse([text || 'false']);
    } catch {
      throw new InvalidArgumentError('Write true or false.');
    }
  });
}

/** The operators' NATS flags, with the same variables. Only a caller needs `--cluster-name`. */
export function withBusOptions(command: Command, { calls = false } = {}): Command {
  for (const [key, flag] of Object.entries(busFlags)) {
    const option = optionOf(flagName(key), flag).env(variableName(key)).helpGroup('NATS:');
    command.addOption(option.hideHelp(key === 'clusterName' && !calls));
  }
  return command;
}

/** Tells of an outage and of its end, and is silent while all is well. */
export function outageLog(): BusLog {
  let troubled = false;
  return {
    info(_fields, message) {
      if (troubled) note(message);
    },
    warn({ cause }, message) {
      troubled = true;
      note(cause ? `${message} (${cause})` : message);
    },
  };
}
