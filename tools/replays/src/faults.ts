import { type Fault, type FaultProxy, around, failAfterApplying } from '@keelson/servers';

/** What a fault can do besides answering the write that it meets. */
export interface Levers {
  /** Resolves once the service is dead. It is started again straight away. */
  readonly crash: () => Promise<void>;
  /** Holds back a proxy's watches of a resource, until the service has acted on its stale view. */
  readonly lag: (proxy: FaultProxy, resource: string) => void;
}

type FaultAt = (levers: Levers, proxy: FaultProxy) => Fault;

const lagging =
  (then: Fault): FaultAt =>
  ({ lag }, proxy) =>
  (exchange) => {
    lag(proxy, exchange.request.resource);
    return then(exchange);
  };

/** What can go wrong at one write. */
export const faults = {
  'killed just before': ({ crash }) => around({ before: () => crash().then(() => false) }),
  'killed just after': ({ crash }) => around({ after: crash }),
  'told of an error after': () => failAfterApplying(),
  'with a watch that lags behind': lagging(around({})),
  'told of an error, with a watch that lags behind': lagging(failAfterApplying()),
} satisfies Record<string, FaultAt>;

export type FaultName = keyof typeof faults;

export const faultNames = Object.keys(faults) as FaultName[];
