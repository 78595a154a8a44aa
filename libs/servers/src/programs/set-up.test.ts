import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { ProgramCache } from './cache.ts';
import { catalogue, platformOf } from './catalogue.ts';
import { setUpPrograms } from './set-up.ts';

let root, server, site, published, downloads, progress;

const printing = (text) => `#!/bin/sh\necho "${text}"\n`;
const sha256 = (content) => createHash('sha256').update(content).digest('hex');
const outputOf = (path) => execFileSync(path).toString().trim();

function executable(path, script) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), script, { mode: 0o755 });
  return join(root, path);
}

function publish(content, checksums = sha256(content), file = 'tool') {
  published.set(`/${file}`, content).set('/SUMS', checksums);
}

async function setUp(program = {}, options = {}) {
  const tool = {
    name: 'tool',
    versionArgs: ['--version'],
    accepts: '2.x',
    release: () => ({ url: `${site}/tool`, checksumUrl: `${site}/SUMS` }),
    advice: 'See the manual',
    ...program,
  };
  return (await setUpPrograms([tool], { ...machine(), ...options })).get('tool');
}

const machine = () => ({
  cache: new ProgramCache(join(root, 'a cache')),
  platform: platformOf('linux', 'x64'),
  path: [join(root, 'first'), join(root, 'second')],
  report: (line) => progress.push(line),
});

beforeEach(async () => {
  root = mkdtempSync(join(tmpdir(), 'keelson-set-up-'));
  [published, downloads, progress] = [new Map(), [], []];
  server = createServer((request, response) => {
    downloads.push(request.url);
    const content = published.get(request.url);
    if (typeof content === 'function') content(response);
    else response.writeHead(content ? 200 : 404).end(content);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  site = `http://127.0.0.1:${server.address().port}`;
});

afterEach(() => {
  server.close();
  rmSync(root, { recursive: true });
});

describe('a program that is already there', () => {
  it('comes from the assets folder before PATH', async () => {
    executable('first/tool', printing('v2.0.0'));
    const asset = executable('assets/tool', printing('v2.1.0'));
    expect(await setUp({}, { assets: join(root, 'assets') })).toBe(asset);
    expect(downloads).toEqual([]);
  });

  it.each([
    ['of another version', printing('v1.9.0')],
    ['that is a dispatcher', printing('Client Version: v2.0.0-dispatcher')],
    ['that prints no version', printing('hello')],
    ['that does not run', '#!/bin/sh\nexit 3\n'],
  ])('is not one %s', async (_, script) => {
    executable('first/tool', script);
    const fitting = executable('second/tool', printing('v2.3.0+vendor.1'));
    expect(await setUp()).toBe(fitting);
  });
});

describe("a maker's release", () => {
  it('is downloaded once, with progress, and found in the cache afterwards', async () => {
    publish(printing('v2.0.0'));
    const path = await setUp();
    expect(outputOf(path)).toBe('v2.0.0');
    expect(await setUp()).toBe(path);
    expect(downloads).toEqual(['/SUMS', '/tool']);
    expect(progress).toEqual([`Installing tool from ${new URL(site).host}`, '  tool is ready']);
  });

  it('is downloaded once when three set-ups run at once', async () => {
    publish(printing('v2.0.0'));
    const paths = await Promise.all([setUp(), setUp(), setUp()]);
    expect(new Set(paths).size).toBe(1);
    expect(downloads).toEqual(['/SUMS', '/tool']);
  });

  it('is taken out of its archive, checked against its own line of a checksum list', async () => {
    executable('build/v2/tool', printing('v2.0.0'));
    const archive = execFileSync('tar', ['-czf', '-', '-C', join(root, 'build'), 'v2']);
    const sums = `${sha256('other')}  other.tar.gz\r\n${sha256(archive)} *tool.tar.gz\r\n`;
    publish(archive, sums, 'tool.tar.gz');
    const release = { url: `${site}/tool.tar.gz`, checksumUrl: `${site}/SUMS`, member: 'v2/tool' };
    expect(outputOf(await setUp({ release: () => release }))).toBe('v2.0.0');
  });

  const cutShort = (response) => {
    response.writeHead(200, { 'content-length': 100 }).write('#!', () => response.destroy());
  };

  it.each([
    ['has another checksum', [printing('v2.0.0'), sha256('other')], /but its maker published/],
    ['has no checksum', [printing('v2.0.0'), '<html>'], /holds no checksum for tool/],
    ['is missing', [undefined, sha256('other')], /cannot download .*HTTP 404/],
    ['is cut short', [cutShort, sha256('other')], /cannot download/],
    ['is of another version', [printing('v3.0.0')], /is version 3.0.0, not 2.x/],
  ])('is refused when it %s, and leaves nothing in the way', async (_, release, cause) => {
    publish(...release);
    const { message } = await setUp().catch((error) => error);
    expect(message).toMatch(cause);
    expect(message).toMatch(/^Cannot get tool \(2\.x\)\.[^]*See the manual, or put it on PATH/);
    expect(readdirSync(join(root, 'a cache/installs'))).toEqual([]);

    publish(printing('v2.0.0'));
    expect(outputOf(await setUp())).toBe('v2.0.0');
  });
});

describe('a package manager', () => {
  it('is asked before the maker, and only for conda-forge', async () => {
    const built = executable('built/tool', printing('v2.5.0'));
    const mock = `#!/bin/sh\necho "$@" >'${root}/asked'\nmkdir -p "$4/bin"\ncp '${built}' "$4/bin"\n`;
    executable('second/mamba', mock);
    expect(outputOf(await setUp({ condaPackage: 'tool=2.5' }))).toBe('v2.5.0');
    expect(readFileSync(join(root, 'asked'), 'utf8')).toContain(
      '--override-channels --channel conda-forge tool=2.5',
    );
    expect(downloads).toEqual([]);
  });

  it('gives way to the maker when it fails, and is quoted when that fails too', async () => {
    executable('first/micromamba', '#!/bin/sh\necho "no such package" >&2\nexit 1\n');
    await expect(setUp({ condaPackage: 'tool' })).rejects.toThrow(
      /conda-forge: [^]*no such package[^]*HTTP 404/,
    );
    publish(printing('v2.0.0'));
    expect(outputOf(await setUp({ condaPackage: 'tool' }))).toBe('v2.0.0');
  });
});

describe('the platform', () => {
  it('is macOS without conda: set-up says what to install before it downloads anything', async () => {
    const local = catalogue.map((program) => ({
      ...program,
      release: (platform) =>
        program.release(platform) && { url: `${site}/tool`, checksumUrl: `${site}/SUMS` },
    }));
    const platform = platformOf('darwin', 'arm64');
    await expect(setUpPrograms(local, { ...machine(), platform })).rejects.toThrow(
      /^Cannot get kube-apiserver[^]*no build for darwin[^]*brew install micromamba/,
    );
    expect(downloads).toEqual([]);
  });

  it('is Windows: set-up points to WSL', () => {
    expect(() => platformOf('win32', 'x64')).toThrow('On Windows, use WSL 2.');
  });
});

it('names the setting to change when the cache cannot be written', async () => {
  const cache = new ProgramCache(join(executable('a-file', ''), 'cache'));
  await expect(setUp({}, { cache })).rejects.toThrow('Set KEELSON_CACHE_DIR');
});
