import { type Flag, flag } from '@keelson/operator';
import type { BusOptions } from './options.ts';

export const busFlags = {
  natsUrl: flag.string('NATS servers, separated by commas'),
  clusterName: flag.string("This cluster's name on the bus"),
  natsCredsFile: flag.string('Path of a NATS credentials file'),
  natsNkeyFile: flag.string('Path of a file that holds an NKey seed'),
  natsUser: flag.string('NATS user'),
  natsPassword: flag.string("That user's password; safer as KEELSON_NATS_PASSWORD"),
  natsToken: flag.string('NATS token; safer as KEELSON_NATS_TOKEN'),
  natsTlsCaFile: flag.string('Path of the authority that signed the NATS servers'),
  natsTlsCertFile: flag.string('Path of a client certificate, for mutual TLS'),
  natsTlsKeyFile: flag.string("Path of that certificate's key"),
  natsAllowPlainText: flag.boolean('Send a password or token to a server that offers no TLS'),
  natsInboxPrefix: flag.string('Prefix of reply subjects, in place of _INBOX'),
  natsJetstreamApiPrefix: flag.string('Prefix of the JetStream API, in place of $JS.API'),
} satisfies Record<keyof BusOptions, Flag<unknown>>;
