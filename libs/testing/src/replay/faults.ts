import {
  type Fault,
  type FaultProxy,
  around,
  failAfterApplying,
  isWrite,
  refuse,
} from '@keelson/servers';

/** What a fault can do besides answering the write that it meets. */
export interface Levers {
  /** Resolves once the service is dead. It is started again straight away. */
  readonly crash: () => Promise<void>;
  /** Ends a fault once the service has done all that it will do under it. */
  readonly whenQuiet: (end: () => unknown) => void;
}

type FaultAt = (levers: Levers, proxy: FaultProxy) => Fault;

const lagging =
  (then: Fault): FaultAt =>
  ({ whenQuiet }, proxy) =>
  (exchange) => {
    whenQuiet(proxy.watches.hold({ resource: exchange.request.resource }));
    return then(exchange);
  };

/**
 * The write times out while it is still on its way, and lands just ahead of the next write to that
 * resource. No read in between can find it, however fresh.
 */
const landingLate: FaultAt =
  ({ whenQuiet }, proxy) =>
  (exchange) => {
    let landing: Promise<unknown> | undefined;
    const land = (): Promise<unknown> => (landing ??= exchange.forward());
    const { resource } = exchange.request;
    const rule = proxy.inject(
      around({ before: land }),
      (next) => isWrite(next) && next.resource === resource,
    );
    whenQuiet(() => {
      rule.remove();
      return land();
    });
    return refuse(504)(exchange);
  };

/** What can go wrong at one write. */
export const faults = {
  'killed just before': ({ crash }) => around({ before: () => crash().then(() => false) }),
  'killed just after': ({ crash }) => around({ after: crash }),
  'told of an error after': () => failAfterApplying(),
  'with a watch that lags behind': lagging(around({})),
  'told of an error, with a watch that lags behind': lagging(failAfterApplying()),
  'told of a timeout before the landing of': landingLate,
} satisfies Record<string, FaultAt>;

export type FaultName = keyof typeof faults;

export const faultNames = Object.keys(faults) as FaultName[];
