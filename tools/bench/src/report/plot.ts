import { type Figure, isMet, median } from '../figure.ts';
import { resultOf, targetOf } from './table.ts';

const WIDTH = 920;
const ROW = 44;
const TOP = 44;
const AXIS = { left: 430, width: 320 };

const escaped = (text: string): string =>
  text.replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function label(x: number, y: number, text: string, fill = '#1f2328'): string {
  return `<text x="${x}" y="${y}" fill="${fill}">${escaped(text)}</text>`;
}

/** Each row has its own scale, from zero at the left to twice its target at the right. */
function row(figure: Figure, index: number): string[] {
  const { samples, target } = figure;
  const y = TOP + index * ROW + ROW / 2;
  const x = (value: number): number =>
    Math.round(
      AXIS.left + AXIS.width * (value === 0 ? 0 : Math.min(value / (2 * target.value), 1)),
    );
  const middle = AXIS.left + AXIS.width / 2;
  const goodSide = target.bound === 'at least' ? middle : AXIS.left;
  const colour = isMet(figure) ? '#0969da' : '#cf222e';
  const [low, high] = [x(Math.min(...samples)), x(Math.max(...samples))];
  return [
    label(12, y - 3, figure.work),
    label(12, y + 13, figure.measure, '#59636e'),
    `<rect x="${AXIS.left}" y="${y - 11}" width="${AXIS.width}" height="22" fill="#f0f2f4"/>`,
    `<rect x="${goodSide}" y="${y - 11}" width="${AXIS.width / 2}" height="22" fill="#d2f4db"/>`,
    `<path d="M${middle} ${y - 14}v28" stroke="#1f2328"/>`,
    `<path d="M${low} ${y}H${high}" stroke="${colour}" stroke-width="3"/>`,
    `<circle cx="${x(median(samples))}" cy="${y}" r="5" fill="${colour}"/>`,
    label(AXIS.left + AXIS.width + 14, y - 3, resultOf(figure), colour),
    label(AXIS.left + AXIS.width + 14, y + 13, targetOf(figure), '#59636e'),
  ];
}

export function plot(figures: readonly Figure[]): string {
  const height = TOP + figures.length * ROW + 8;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="13">`,
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    label(
      12,
      24,
      'Median and range, on a scale from zero to twice the target. The green side meets the target.',
    ),
    ...figures.flatMap(row),
    '</svg>\n',
  ].join('\n');
}
