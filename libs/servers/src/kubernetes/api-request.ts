/** A request in the words of RBAC. What does not apply is an empty string. */
export interface ApiRequest {
  /** get, list, watch, create, update, patch, delete or deletecollection. */
  readonly verb: string;
  readonly group: string;
  /** The plural. Empty for a path that is no resource, such as discovery. */
  readonly resource: string;
  readonly subresource: string;
  readonly namespace: string;
  readonly name: string;
  readonly uri: string;
}

export function isWrite({ verb }: Pick<ApiRequest, 'verb'>): boolean {
  return ['create', 'update', 'patch', 'delete', 'deletecollection'].includes(verb);
}

function verbOf(method: string, named: boolean, query: URLSearchParams): string {
  switch (method) {
    case 'GET':
      if (named) return 'get';
      return ['true', '1'].includes(query.get('watch') ?? '') ? 'watch' : 'list';
    case 'POST':
      return 'create';
    case 'PUT':
      return 'update';
    case 'DELETE':
      return named ? 'delete' : 'deletecollection';
    default:
      return method.toLowerCase();
  }
}

/** Reads a request line as the API server does. */
export function parseRequest(method: string, uri: string): ApiRequest & { query: URLSearchParams } {
  const { pathname, searchParams: query } = new URL(uri, 'https://localhost');
  const [root, ...parts] = pathname.split('/').filter(Boolean);
  const group = root === 'apis' ? (parts.shift() ?? '') : '';
  const rest = root === 'api' || root === 'apis' ? parts.slice(1) : [];

  const inNamespace =
    rest[0] === 'namespaces' && !['status', 'finalize', undefined].includes(rest[2]);
  const namespace = inNamespace ? (rest[1] ?? '') : '';
  const [resource = '', name = '', subresource = ''] = inNamespace ? rest.slice(2) : rest;
  const verb = resource ? verbOf(method, name !== '', query) : method.toLowerCase();
  return { verb, group, resource, subresource, namespace, name, uri, query };
}
