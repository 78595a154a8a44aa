import { type Figure, isMet, median, rounded } from '../figure.ts';

export function resultOf({ samples }: Figure): string {
  const spread = `${rounded(Math.min(...samples))} to ${rounded(Math.max(...samples))}`;
  return rounded(median(samples)) + (samples.length > 1 ? ` (${spread})` : '');
}

export const targetOf = ({ target }: Figure): string => `${target.bound} ${target.value}`;

export function markdownTable(figures: readonly Figure[]): string {
  const header = [
    'Work',
    'Measure',
    'Median (range)',
    'Samples',
    'Target',
    'Met',
    'Absolute values',
  ];
  const rows = figures.map((figure) => [
    figure.work,
    figure.measure,
    resultOf(figure),
    String(figure.samples.length),
    targetOf(figure),
    isMet(figure) ? 'yes' : '**no**',
    figure.detail,
  ]);
  return [header, header.map(() => '---'), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

export function terminalLines(figure: Figure): string {
  const verdict = isMet(figure) ? 'met' : 'MISSED';
  return [
    figure.work,
    `  ${figure.measure}: ${resultOf(figure)}; target ${targetOf(figure)}: ${verdict}`,
    `  ${figure.detail}`,
  ].join('\n');
}
