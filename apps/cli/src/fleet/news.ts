import type { Row } from './row.ts';

/** Tells whether a row says anything that the last one about the same thing did not. */
export function newsFilter(): (row: Row, says: string) => boolean {
  const lastSaid = new Map<string, string>();
  return ({ reportedBy, cluster, kind, namespace, name, health }, says) => {
    const key = JSON.stringify([reportedBy, cluster, kind, namespace, name]);
    const isNews = lastSaid.get(key) !== says;
    if (health === 'Deleted') lastSaid.delete(key);
    else lastSaid.set(key, says);
    return isNews;
  };
}
