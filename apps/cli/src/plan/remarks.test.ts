import { loadRelease } from '@keelson/rollout';
import { expect, it } from 'vitest';
import { remarksOn } from './remarks.ts';

async function remarks(content, substitute = {}, kind = 'ConfigMap') {
  const manifests = [
    { apiVersion: 'v1', kind, metadata: { namespace: 'shop', name: 'app' }, ...content },
  ];
  const spec = { manifests, substitute };
  const all = remarksOn({ bundle: { spec }, release: await loadRelease(spec, () => undefined) });
  return all.filter((remark) => remark.includes('${'));
}

const DOMAIN = { DOMAIN: { fromLabel: 'domain' } };

it.each([
  ['a declared name', { data: { host: '${DOMAIN}' } }, DOMAIN, []],
  [
    'an undeclared name in capitals',
    { data: { host: 'shop.${DOMAIN}' } },
    {},
    [/app has a \$\{DOMAIN\}.*declare it/],
  ],
  [
    'a misspelt name',
    { data: { host: '${DOMIAN}' } },
    DOMAIN,
    [/No manifest uses \$\{DOMAIN\}/, /DOMIAN/],
  ],
  [
    'another case, even in a script',
    { data: { a: '${DOMAIN}', b: 'set -e\necho ${domain}' } },
    DOMAIN,
    [/exactly \$\{DOMAIN\}/],
  ],
  [
    'a default',
    { data: { a: '${DOMAIN}', b: '${DOMAIN:-hush}' } },
    DOMAIN,
    [/^(?!.*hush).*exactly \$\{DOMAIN\}/],
  ],
  ['spaces', { data: { a: '${DOMAIN}', b: '${ DOMAIN }' } }, DOMAIN, [/exactly \$\{DOMAIN\}/]],
  ['a script', { data: { run: 'set -e\ncd ${HOME}' } }, {}, []],
  ['arguments', { spec: { args: ['--ip=${POD_IP}'] } }, {}, []],
  ["a dashboard's variable", { data: { source: '${datasource}' } }, {}, []],
])('remarks on %s', async (_, content, substitute, expected) => {
  expect(await remarks(content, substitute)).toEqual(
    expected.map((text) => expect.stringMatching(text)),
  );
});

it('quotes nothing from a Secret', async () => {
  expect(await remarks({ stringData: { password: 'a${HUSH}b' } }, {}, 'Secret')).toEqual([]);
});
