import { readdirSync, readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { create } from 'tar';

/**
 * npm drops the link from each chart to the library chart, so the package holds archives. They are
 * made without helm, which someone who installs from git may not have.
 */
export async function packCharts(directory: string): Promise<void> {
  for (const name of readdirSync('helm')) {
    const chart = load(readFileSync(`helm/${name}/Chart.yaml`, 'utf8')) as { version: string };
    const file = `${directory}/${name}-${chart.version}.tgz`;
    await create({ file, cwd: 'helm', gzip: true, follow: true, portable: true }, [name]);
  }
}
