import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { serviceCharts } from './charts/chart-files.ts';
import { workspace } from './workspace.fixture.ts';

const proseOf = (path) => readFileSync(path, 'utf8').replace(/^ *```[^]*?^ *```/gm, '');

/** As GitHub makes them. */
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function leadsSomewhere(page, link) {
  const [file, anchor] = link.split('#');
  const target = file ? join(dirname(page), file) : page;
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

it('every link within the manual leads to a file, and to a heading that it has', () => {
  const pages = [
    ...readdirSync(workspace),
    ...readdirSync(join(workspace, 'docs')).map((file) => `docs/${file}`),
    ...serviceCharts().map((chart) => `helm/${chart}/README.md`),
  ].filter((file) => file.endsWith('.md'));
  const links = pages.flatMap((page) =>
    [...proseOf(join(workspace, page)).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => ({
      page,
      link,
    })),
  );
  expect(links.length).toBeGreaterThan(pages.length);
  expect(links.filter(({ page, link }) => !leadsSomewhere(join(workspace, page), link))).toEqual(
    [],
  );
});
