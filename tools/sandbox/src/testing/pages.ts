import { readFileSync } from 'node:fs';
import { fromRoot } from '../paths.ts';

/** A file under docs/. */
export function readPage(name: string): string {
  return readFileSync(fromRoot('docs', name), 'utf8');
}

/** What stands under a second-level heading. */
export function sectionOf(page: string, heading: string): string {
  const section = page.split(`\n## ${heading}\n`)[1]?.split('\n## ')[0];
  if (section === undefined) throw new Error(`The page has no heading "## ${heading}".`);
  return section;
}

/** The code blocks of one language, as a reader would copy them: without a list's indentation. */
export function blocksOf(text: string, language: string): string[] {
  const blocks = text.matchAll(new RegExp(`^( *)\`\`\`${language}\n([^]*?)^ *\`\`\``, 'gm'));
  return [...blocks].map(([, indent = '', block = '']) =>
    block.replaceAll(new RegExp(`^${indent}`, 'gm'), ''),
  );
}
