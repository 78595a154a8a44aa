import type { Bus } from './bus.ts';
import { CallError } from './calls/call-error.ts';

/** The bus of a service that works alone: it tells nobody, and whatever needs another says why. */
export function noBus(service: string): Bus {
  const message = `${service} runs without --nats-url, so it cannot reach other services`;
  return {
    cluster: '',
    announce: () => undefined,
    serve: () => undefined,
    follow: () => ({
      settled: Promise.resolve(),
      get: () => ({ status: 'Unknown', reason: 'BusNotConfigured', message }),
      onChange: () => undefined,
    }),
    call: () => Promise.reject(new CallError('BusNotConfigured', message)),
  };
}
