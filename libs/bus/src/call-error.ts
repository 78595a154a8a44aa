/**
 * `Refused` and `Invalid` are the service's own word, and the same call gets the same answer. The
 * others mean that nothing is known yet.
 */
export type CallErrorReason =
  'BusNotConfigured' | 'BusUnavailable' | 'ServiceUnavailable' | 'Refused' | 'Invalid';

/** A call that was not carried out. Its reason and message are fit for a status condition. */
export class CallError extends Error {
  override readonly name = 'CallError';
  readonly reason: CallErrorReason;

  constructor(reason: CallErrorReason, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}
