const head = (name = 'a') =>
  `apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: ${name}\n`;

export const widget = (name: string, rest: object = {}) => ({
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: { name },
  ...rest,
});

export const withSpec = (yaml: string) => `${head()}spec: ${yaml}\n`;

/** YAML for a field, and what kubectl makes of it. */
export const VALUES: [yaml: string, value: unknown][] = [
  ['[0644, 0o644, -0644, 0x1F, 0X1f, 0b101, 08, 00, +12]', [420, 420, -420, 31, 31, 5, 8, 0, 12]],
  ['[1e3, 1_000, 1.50, .5, 1., -1.5E-3, 1_0.5]', [1000, 1000, 1.5, 0.5, 1, -0.0015, 10.5]],
  [
    '[yes, Yes, on, y, Y, TRUE, no, off, n, False]',
    [true, true, true, true, true, true, false, false, false, false],
  ],
  [
    '[yEs, "yes", \'0644\', !!str 12, !!int "12", !!float 1, !!bool "yes"]',
    ['yEs', 'yes', '0644', '12', 12, 1, true],
  ],
  [
    '[2024-01-02, 2024-01-02T03:04:05Z, "12:30:45", =, 1.2.3, 1234e567, 0x, _1, 500m]',
    [
      '2024-01-02',
      '2024-01-02T03:04:05Z',
      '12:30:45',
      '=',
      '1.2.3',
      '1234e567',
      '0x',
      '_1',
      '500m',
    ],
  ],
  ['12:30:45', '12:30:45'],
  ['[~, null, Null, nULL, ""]', [null, null, null, 'nULL', '']],
  ['{yes: 1, off: 2, 0x10: 3, 1.5: 4}', { true: 1, false: 2, 16: 3, 1.5: 4 }],
  ['{a: 1, a: 2}', { a: 2 }],
  ['{__proto__: {a: 1}, constructor: 2}', JSON.parse('{"__proto__": {"a": 1}, "constructor": 2}')],
  ['{base: &b {a: 1, b: 2}, copy: *b}', { base: { a: 1, b: 2 }, copy: { a: 1, b: 2 } }],
  ['{<<: {a: 1, b: 2}, a: 3}', { a: 3, b: 2 }],
  ['{a: 3, <<: {a: 1, b: 2}}', { a: 1, b: 2 }],
  ['{<<: [{a: 1}, {a: 2, b: 2}], <<: {c: 3}}', { a: 1, b: 2, c: 3 }],
  [
    '\n  x: &x\n    <<: {a: 1}\n    b: 2\n  z:\n    <<: *x\n    b: 3',
    { x: { a: 1, b: 2 }, z: { a: 1, b: 3 } },
  ],
  ['{"<<": 1, shift: <<, list: [<<]}', { '<<': 1, shift: '<<', list: ['<<'] }],
  ['|\n  one\n  ---\n  two', 'one\n---\ntwo\n'],
  ['>-\n  one\n  two\n\n  three', 'one two\nthree'],
  ['"é語😀 \\u00e9 \\t"', 'é語😀 é \t'],
];

const [a, b] = [widget('a'), widget('b')];
const two = `${head('a')}---\n${head('b')}`;
const utf16 = Buffer.from(`\ufeff${two.replaceAll('\n', '\r\n')}`, 'utf16le');

/** Ways to write the same two objects. */
export const FILES: [what: string, content: string | Buffer][] = [
  ['two documents', two],
  ['empty and comment-only documents', `# top\n---\n---\n# nothing\n--- # note\n${two}---\n\n---`],
  ['a null document', `null\n---\n${two}`],
  ['an end marker', `${head('a')}...\n---\n${head('b')}...\n`],
  ['no final line end', two.trimEnd()],
  ['CRLF', two.replaceAll('\n', '\r\n')],
  ['a byte order mark', `\ufeff${two}`],
  ['UTF-16 from PowerShell', utf16],
  ['big-endian UTF-16', Buffer.from(utf16).swap16()],
  [
    'a List',
    `apiVersion: v1\nkind: List\nitems:\n- ${JSON.stringify(a)}\n- ${JSON.stringify(b)}\n`,
  ],
  [
    'a typed list',
    'apiVersion: example.com/v1\nkind: WidgetList\nitems:\n- metadata: {name: a}\n- metadata: {name: b}\n',
  ],
  ['a JSON List', JSON.stringify({ apiVersion: 'v1', items: [a, b], kind: 'List' }, null, '\t')],
  ['a stream of JSON', JSON.stringify(a, null, 2) + JSON.stringify(b)],
  ['JSON between --- lines', `${JSON.stringify(a)}\n---\n${JSON.stringify(b)}\n`],
  [
    'flow YAML',
    `{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}\n---\n${head('b')}`,
  ],
];
