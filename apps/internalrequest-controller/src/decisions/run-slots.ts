import type { InternalRequest } from '@keelson/api-konflux';
import type { Stored } from '@keelson/kube';

/** How many runs there may be at once. 0 is no cap. */
export interface RunCaps {
  readonly overall: number;
  readonly perNamespace: number;
}

export function describeCaps({ overall, perNamespace }: RunCaps): string {
  const caps = [
    perNamespace > 0 && `${perNamespace} at once for one namespace`,
    overall > 0 && `${overall} at once in all`,
  ];
  return caps.filter(Boolean).join(' and ');
}

type Ticket = Stored<InternalRequest>['metadata'];

interface Tenant {
  /** Oldest first. */
  readonly waiting: Ticket[];
  /** The UIDs of the requests that run, or may start. */
  readonly holders: Set<string>;
  lastTurn: number;
}

/**
 * Decides whose run starts next. A free slot goes to the namespace that holds the fewest, then to
 * the one whose turn was longest ago, and within it to the oldest request.
 */
export class RunSlots {
  readonly #caps: RunCaps;
  readonly #tenants = new Map<string, Tenant>();
  readonly #waiting = new Set<string>();
  #held = 0;
  #turn = 0;

  constructor(caps: RunCaps) {
    this.#caps = caps;
  }

  holds({ namespace, uid }: Ticket): boolean {
    return this.#tenants.get(namespace)?.holders.has(uid) ?? false;
  }

  /** Puts a request in line, unless it is there already or has a slot. */
  wait(ticket: Ticket): void {
    if (this.#waiting.has(ticket.uid) || this.holds(ticket)) return;
    const { waiting } = this.#tenant(ticket.namespace);
    waiting.splice(waiting.findLastIndex((other) => byAge(other, ticket) <= 0) + 1, 0, ticket);
    this.#waiting.add(ticket.uid);
  }

  /** Counts a request that runs, even above the cap: it may have started under a higher one. */
  occupy(ticket: Ticket): void {
    if (this.holds(ticket)) return;
    const tenant = this.#tenant(ticket.namespace);
    this.#leaveLine(tenant, ticket);
    tenant.holders.add(ticket.uid);
    this.#held += 1;
  }

  release(ticket: Ticket): void {
    const tenant = this.#tenants.get(ticket.namespace);
    if (!tenant) return;
    this.#leaveLine(tenant, ticket);
    if (tenant.holders.delete(ticket.uid)) this.#held -= 1;
    if (tenant.holders.size + tenant.waiting.length === 0) this.#tenants.delete(ticket.namespace);
  }

  /** Hands out every free slot, and returns who got one. */
  grant(): Ticket[] {
    const granted: Ticket[] = [];
    for (let next = this.#next(); next; next = this.#next()) {
      this.occupy(next);
      this.#tenant(next.namespace).lastTurn = ++this.#turn;
      granted.push(next);
    }
    return granted;
  }

  #next(): Ticket | undefined {
    if (isReached(this.#caps.overall, this.#held)) return undefined;
    const heads = [...this.#tenants.values()].flatMap(({ waiting: [ticket], holders, lastTurn }) =>
      ticket && !isReached(this.#caps.perNamespace, holders.size)
        ? { ticket, held: holders.size, lastTurn }
        : [],
    );
    heads.sort((a, b) => a.held - b.held || a.lastTurn - b.lastTurn || byAge(a.ticket, b.ticket));
    return heads[0]?.ticket;
  }

  #leaveLine({ waiting }: Tenant, { uid }: Ticket): void {
    if (!this.#waiting.delete(uid)) return;
    const position = waiting.findIndex((ticket) => ticket.uid === uid);
    waiting.splice(position, 1);
  }

  /** A newcomer passes only the namespace served last, so a stream of newcomers starves nobody. */
  #tenant(namespace: string): Tenant {
    let tenant = this.#tenants.get(namespace);
    if (!tenant) {
      tenant = { waiting: [], holders: new Set(), lastTurn: this.#turn - 1 };
      this.#tenants.set(namespace, tenant);
    }
    return tenant;
  }
}

function isReached(cap: number, count: number): boolean {
  return cap > 0 && count >= cap;
}

/** Creation times are whole seconds. Within one, the version that a request joined with decides. */
function byAge(a: Ticket, b: Ticket): number {
  return (
    Date.parse(a.creationTimestamp) - Date.parse(b.creationTimestamp) ||
    Number(a.resourceVersion) - Number(b.resourceVersion)
  );
}
