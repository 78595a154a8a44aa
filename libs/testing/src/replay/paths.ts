import type { Kind } from '@keelson/kube';

/** The URL path of a collection. */
export function pathOf({ apiVersion, plural }: Kind, namespace?: string): string {
  const root = apiVersion.includes('/') ? 'apis' : 'api';
  return `/${root}/${apiVersion}/${namespace ? `namespaces/${namespace}/` : ''}${plural}`;
}
