import { type ProxiedRequest, isWrite } from '@keelson/servers';

/**
 * Names a write so that another run can find it again. Its place among all writes would not do,
 * because status writes merge differently from run to run.
 */
export interface Write {
  /** Such as `patch internalrequests/status`. */
  readonly action: string;
  /** Among the writes of that action, from 1. */
  readonly nth: number;
}

export const nameOf = ({ action, nth }: Write): string => `${action} #${nth}`;

/** The writes of one run, over all the service's clusters. */
export class WriteLog {
  readonly #entries: { write: Write; request: ProxiedRequest }[] = [];

  get writes(): Write[] {
    return this.#entries.map(({ write }) => write);
  }

  /** Gives nothing for a read, or for an Event: those are best effort, and no state depends on one. */
  note(request: ProxiedRequest): Write | undefined {
    const { verb, resource, subresource } = request;
    if (!isWrite(request) || resource === 'events') return undefined;
    const action = `${verb} ${resource}${subresource && `/${subresource}`}`;
    const write = { action, nth: this.writes.filter((w) => w.action === action).length + 1 };
    this.#entries.push({ write, request });
    return write;
  }

  toString(): string {
    return this.#entries
      .map(({ write, request }) => `${nameOf(write)} ${request.name} ${request.status ?? '-'}`)
      .join('\n');
  }
}
