/**
 * `Refused` and `Invalid` are the service's own word, and the same call gets the same answer. The
 * others mean that nothing is known yet.
 */
type CallErrorReason =
  'BusNotConfigured' | 'BusUnavailable' | 'ServiceUnavailable' | 'Refused' | 'Invalid';

/** A call that got no response. Its reason and message are fit for a status condition. */
export class CallError extends Error {
  override readonly name = 'CallError';
  readonly reason: CallErrorReason;
  /** The service may have carried the call out all the same, as when its answer is lost. */
  readonly inDoubt: boolean;

  constructor(
    reason: CallErrorReason,
    message: string,
    { inDoubt = false, ...options }: ErrorOptions & { inDoubt?: boolean } = {},
  ) {
    super(message, options);
    this.reason = reason;
    this.inDoubt = inDoubt;
  }
}
