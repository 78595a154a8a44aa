import type { ProcessSpec, Supervised } from './process/supervised.ts';
import type { Programs } from './programs/ensure-programs.ts';

/** What a server needs from whoever owns it. */
export interface Host {
  readonly programs: Programs;
  spawn(spec: ProcessSpec): Supervised;
}
