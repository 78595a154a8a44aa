import { safeText } from '@keelson/kube';
import { paint } from '../terminal.ts';
import { explanation, paintHealth, qualifiedName, type Row } from './row.ts';

const HEADINGS = ['STATUS', 'CLUSTER', 'KIND', 'NAME', 'MESSAGE'];

function cellsOf(row: Row): string[] {
  const lastSaid = row.health === 'Stale' && row.kind !== 'Service';
  const message = lastSaid ? `Last said ${explanation(row)}` : explanation(row);
  return [row.health, safeText(row.cluster), safeText(row.kind), qualifiedName(row), message];
}

/** Aligned lines, each cut to `width` so that it takes one line of the screen. */
export function table(rows: readonly Row[], width = Infinity): string[] {
  const cells = [HEADINGS, ...rows.map(cellsOf)];
  const widths = HEADINGS.map((_, column) =>
    cells.reduce((widest, line) => Math.max(widest, line[column]?.length ?? 0), 0),
  );
  return cells.map((line, index) => {
    const padded = line.map((cell, column) =>
      column < line.length - 1 ? cell.padEnd(widths[column] ?? 0) : cell,
    );
    const whole = padded.join('  ').trimEnd();
    const text = whole.length > width ? `${whole.slice(0, width - 1)}…` : whole;
    const row = rows[index - 1];
    return row ? text.replace(row.health, (word) => paintHealth(row, word)) : paint('bold', text);
  });
}
