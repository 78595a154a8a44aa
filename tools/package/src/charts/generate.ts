// Rewrites the generated files of the charts named as arguments, or of every service chart.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chartsDirectory, generatedFiles, serviceCharts } from './chart-files.ts';

const known = serviceCharts();
const named = process.argv.slice(2);

for (const chart of named.length > 0 ? named : known) {
  try {
    if (!known.includes(chart)) throw new Error(`No such chart. Name one of ${known.join(', ')}.`);
    const files = await generatedFiles(chart);
    const directory = join(chartsDirectory, chart);
    rmSync(join(directory, 'generated'), { recursive: true, force: true });
    mkdirSync(join(directory, 'generated'));
    for (const [file, text] of files) writeFileSync(join(directory, file), text);
    console.log(`helm/${chart}: ${[...files.keys()].join(', ')}`);
  } catch (error) {
    console.error(`helm/${chart}: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = 1;
  }
}
