// Runs first, in any shell and on any Node, to say early where Keelson's tools cannot work.
import { readFileSync } from 'node:fs';

function refuse(message) {
  console.error(message);
  process.exit(1);
}

const oldest = JSON.parse(readFileSync('package.json', 'utf8')).engines.node.replace('>=', '');
if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
  refuse(`Keelson needs Node ${oldest} or later, and this is ${process.version}.`);
}
if (process.platform === 'win32') {
  refuse('Kubernetes has no API server for Windows. Run this command in WSL 2.');
}
