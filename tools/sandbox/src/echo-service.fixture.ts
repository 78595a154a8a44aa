import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from './paths.ts';

const template = `{{- define "echo.service" -}}
args: [--greeting=$(POD_NAMESPACE)]
rules: [{apiGroups: [""], resources: [configmaps], verbs: [create]}]
{{- end }}
{{- include "keelson.service" (list . "echo.service") }}`;

const program = `
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
const flags = Object.fromEntries(process.argv.slice(2).map((arg) => arg.slice(2).split('=')));
if (flags.crash) { console.error('cannot go on'); process.exit(3); }
const creds = flags['nats-creds-file'] && readFileSync(flags['nats-creds-file'], 'utf8');
const serve = (address, text) =>
  createServer((_, response) => response.end(text)).listen(address.split(':')[1], '127.0.0.1');
serve(flags['metrics-bind-address'], 'echo_total{a="1"} 2\\necho_total{a="2"} 3\\n');
serve(flags['health-probe-bind-address'], JSON.stringify({ flags, creds, env: process.env }));
process.on('SIGTERM', () => process.exit(0));
`;

/** A chart over the real library chart, and a program that serves back how it was started. */
export function writeEchoService(directory: string) {
  const chart = join(directory, 'echo');
  const bundle = join(directory, 'echo.mjs');
  mkdirSync(join(chart, 'templates'), { recursive: true });
  cpSync(fromRoot('helm/keelson-lib'), join(chart, 'charts/keelson-lib'), { recursive: true });
  cpSync(fromRoot('helm/keelson-lib/shared-values.yaml'), join(chart, 'values.yaml'));
  writeFileSync(
    join(chart, 'Chart.yaml'),
    '{apiVersion: v2, name: echo, version: 1.0.0, appVersion: 1.0.0}',
  );
  writeFileSync(join(chart, 'templates/service.yaml'), template);
  writeFileSync(
    join(chart, 'alerts.yaml'),
    JSON.stringify([{ expr: 'echo_total{$scope,a="9"} + echo_total{$scope,b="1"} + no{$scope}' }]),
  );
  writeFileSync(bundle, program);
  return { chart, bundle };
}
