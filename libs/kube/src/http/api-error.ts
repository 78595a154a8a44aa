interface Status {
  reason?: string;
  message?: string;
  details?: { name?: string; causes?: { reason?: string; field?: string }[] };
}

/** A refusal by the API server. It holds the server's message, and never a body or a header. */
export class ApiError extends Error {
  readonly code: number;
  /** The server's word for it, such as `NotFound`, `AlreadyExists`, `Conflict` or `Invalid`. */
  readonly reason: string;
  /** The server does not know the kind at all, which is not the same as a missing object. */
  readonly missingKind: boolean;
  /** The object changed or went after it was read. Read it again and recompute. */
  readonly stale: boolean;
  /** The server no longer has the version that a watch or list started from. */
  readonly expired: boolean;

  constructor(request: { method: string; subject: string }, code: number, body: unknown) {
    const status: Status = typeof body === 'object' && body !== null ? body : {};
    const missingKind = code === 404 && !status.details?.name;
    super(explain(request.subject, code, status, missingKind));
    this.name = 'ApiError';
    this.code = code;
    this.reason = status.reason ?? 'Unknown';
    this.missingKind = missingKind;
    this.stale =
      this.reason === 'Conflict' ||
      (code === 404 && !missingKind && ['PATCH', 'PUT'].includes(request.method));
    this.expired =
      code === 410 ||
      (status.details?.causes ?? []).some(({ reason }) => reason === 'ResourceVersionTooLarge');
  }
}

export function isAlreadyExists(error: unknown): boolean {
  return error instanceof ApiError && error.reason === 'AlreadyExists';
}

export function isNotFound(error: unknown): boolean {
  return error instanceof ApiError && error.code === 404 && !error.missingKind;
}

/** The write was based on an outdated read. Left to a controller, it quietly starts another pass. */
export function isStale(error: unknown): boolean {
  return error instanceof ApiError && error.stale;
}

/** The object itself is malformed or too large, so sending it again cannot help. */
export function isInvalid(error: unknown): boolean {
  return error instanceof ApiError && [400, 413, 422].includes(error.code);
}

function explain(subject: string, code: number, status: Status, missingKind: boolean): string {
  if (missingKind) return `The cluster does not serve ${subject}: install its CRD`;
  if (code === 401) {
    return `The cluster refused our credentials for ${subject}: renew the kubeconfig's token or certificate`;
  }
  if (subject === 'secrets' && mayQuoteValues(code, status)) {
    const fields = status.details?.causes?.flatMap(({ field }) => field ?? []) ?? [];
    const where = fields.length > 0 ? ` for its ${fields.join(', ')}` : '';
    return `The API server refused a Secret${where} (${code}), in words that may quote its data: apply it with kubectl --dry-run=server to read them`;
  }
  const message = status.message ?? `The API server answered ${code} for ${subject}`;
  // A quota or an admission rule also answers 403, and no role would mend that.
  const lacksPermission = code === 403 && message.includes(' cannot ');
  return lacksPermission ? `${message}: grant that in a role bound to this user` : message;
}

/** Validation, decoding, the type check of an apply, and admission. */
function mayQuoteValues(code: number, { message = '' }: Status): boolean {
  return [400, 422].includes(code) || /typed patch|denied (the )?request/.test(message);
}
