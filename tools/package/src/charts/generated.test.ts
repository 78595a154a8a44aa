import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { generatedFiles, serviceCharts } from './chart-files.ts';
import { chartFile, chartPath } from './helm.fixture.ts';
import { settingsOf } from './values.ts';

const templatesOf = (chart) =>
  readdirSync(chartPath(chart, 'templates'))
    .map((file) => chartFile(chart, `templates/${file}`))
    .join('\n');

describe.each(serviceCharts())('%s', (chart) => {
  it('holds what `npm run generate` writes, and no other CRD', async () => {
    const files = await generatedFiles(chart);
    for (const [file, text] of files) {
      expect(chartFile(chart, file), `${file} is stale: run \`npm run generate\``).toBe(text);
    }
    const crds = readdirSync(chartPath(chart, 'generated')).map((file) => `generated/${file}`);
    expect([...files.keys()]).toEqual(expect.arrayContaining(crds));
  });

  it('has templates that read every value, and only values that exist', () => {
    const templates = templatesOf(chart) + templatesOf('keelson-lib');
    const names = settingsOf(chartFile(chart, 'values.yaml')).map(({ path }) => path.join('.'));
    const unread = names.filter((name) =>
      name.split('.').some((key) => !new RegExp(`[."]${key}\\b`).test(templates)),
    );
    const undeclared = [...templates.matchAll(/(?:\.Values|\$values)\.([\w.]+)/g)]
      .map(([, read]) => `${read}.`)
      .filter((read) => !names.some((name) => `${name}.`.startsWith(read)));
    expect({ unread, undeclared }).toEqual({ unread: [], undeclared: [] });
  });
});
