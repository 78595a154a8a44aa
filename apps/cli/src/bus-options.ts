import { busFlags, type BusLog } from '@keelson/bus';
import { flagName, variableName } from '@keelson/operator';
import { type Command, Option } from 'commander';
import { note } from './terminal.ts';

/** The operators' NATS flags, with the same variables. Only a caller needs `--cluster-name`. */
export function withBusOptions(command: Command, { calls = false } = {}): Command {
  for (const [key, { description }] of Object.entries(busFlags)) {
    const option = new Option(`${flagName(key)} <value>`, description)
      .env(variableName(key))
      .helpGroup('NATS:');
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
