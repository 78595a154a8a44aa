import { busFlags } from '@keelson/bus';
import { flag } from '@keelson/operator';

export const flags = {
  ...busFlags,
  // Kuadrant's, so that the two take turns if they ever run in one namespace.
  leaderElectionId: flag.string('Name of the Lease', 'f139389e.kuadrant.io'),
};
