import { Type } from 'js-yaml';

// What an unquoted scalar means to kubectl, whose parser follows neither YAML 1.1 nor 1.2 exactly.
const NULL = /^(~|null|Null|NULL)$/;
const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const PLAIN_INTEGER = /^(0|[1-9]\d{0,14})$/;
const OTHER_BASE = /^([-+]?)0(x[\da-f]{1,16}|b[01]{1,64}|o?[0-7]{1,22})$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;

function numberOf(text: string | null): number | undefined {
  if (text === null || !/^[-+.\d]/.test(text)) return undefined;
  if (PLAIN_INTEGER.test(text)) return Number(text);
  if (NOT_FINITE.test(text)) return NaN;
  const digits = text.replaceAll('_', '');
  const [, sign, rest] = OTHER_BASE.exec(digits) ?? [];
  if (rest) return (sign === '-' ? -1 : 1) * Number(/^\d/.test(rest) ? `0o${rest}` : `0${rest}`);
  // What overflows stays a string, which spares a commit hash such as 1234e567.
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

function scalar(name: string, read: (text: string | null) => unknown): Type {
  return new Type(`tag:yaml.org,2002:${name}`, {
    kind: 'scalar',
    resolve: (text: string | null) => read(text) !== undefined,
    construct: read,
  });
}

export const IMPLICIT_SCALARS = [
  scalar('null', (text) => (text === null || NULL.test(text) ? null : undefined)),
  scalar('bool', (text) => TRUE.test(text ?? '') || (FALSE.test(text ?? '') ? false : undefined)),
  scalar('float', numberOf),
];

export const TAGGED_SCALARS = [scalar('int', numberOf)];
