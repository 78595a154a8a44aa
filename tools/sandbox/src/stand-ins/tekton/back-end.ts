import type { ObjectRef } from '@keelson/kube';

/** How a test steers Tekton, be it the real one or the stand-in. */
export interface TektonBackEnd {
  /** Ends a run's step now, as it would have ended after its `standInSeconds`. */
  finish(run: ObjectRef): void;
  /** Stops Tekton's controller, but not its webhook, until the returned function is called. */
  pause(): () => void;
}
