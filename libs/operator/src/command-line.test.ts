import { expect, it } from 'vitest';
import { parseCommandLine } from './command-line.ts';
import { checkLeaseTimings, commonFlags } from './common-flags.ts';

function parse(line, env = {}) {
  const program = { name: 'test', description: '', version: '1', flags: commonFlags };
  const flags = parseCommandLine(program, line.split(' ').filter(Boolean), env);
  checkLeaseTimings(flags);
  return flags;
}

it.each([
  [
    '',
    {
      leaderElect: false,
      logLevel: 'info',
      watchNamespace: [],
      metricsBindAddress: { port: 8080 },
    },
  ],
  ['--leader-elect --log-level debug', { leaderElect: true, logLevel: 'debug' }],
  ['-leader-elect -log-level=WARN', { leaderElect: true, logLevel: 'warn' }],
  ['--leader-elect=false', { leaderElect: false }],
  ['--watch-namespace a --watch-namespace=b,c', { watchNamespace: ['a', 'b', 'c'] }],
  ['--metrics-bind-address=0', { metricsBindAddress: undefined }],
  ['--metrics-bind-address [::1]:90', { metricsBindAddress: { host: '::1', port: 90 } }],
  ['--leader-election-lease-duration 1m30s', { leaderElectionLeaseDuration: 90_000 }],
  ['--kubeconfig=', { kubeconfig: undefined }],
])('reads %j', (line, expected) => {
  expect(parse(line)).toMatchObject(expected);
});

it('takes a variable unless it is empty or a flag overrides it', () => {
  const env = {
    KEELSON_LOG_LEVEL: 'error',
    KEELSON_LEADER_ELECT: 'true',
    KEELSON_WATCH_NAMESPACE: 'a, b',
    KEELSON_MAX_CONCURRENT_RECONCILES: '',
  };
  expect(parse('--log-level warn', env)).toMatchObject({
    logLevel: 'warn',
    leaderElect: true,
    watchNamespace: ['a', 'b'],
    maxConcurrentReconciles: commonFlags.maxConcurrentReconciles.default,
  });
});

it.each([
  ['--log-levl=s3cret', /^unknown option '--log-levl': (did you mean --log-level\?|see --help)$/],
  ['--log-levl debug', "unknown option '--log-levl': did you mean --log-level?"],
  ['--log-level loud', '--log-level must be one of debug, info, warn, error'],
  ['--log-level', 'argument missing: see --help'],
  ['--leader-elect=maybe', '--leader-elect must be true or false'],
  ['--max-concurrent-reconciles 0', 'must be a whole number of at least 1'],
  ['--metrics-bind-address 8080', 'must be host:port, :port, or 0 for none'],
  ['--watch-namespace Team', 'must be a namespace'],
  ['--leader-election-retry-period 2', 'must be a duration such as 30s'],
  ['--leader-election-lease-duration 10s', 'must be longer than --leader-election-renew-deadline'],
  ['--leader-election-retry-period 9s', 'over 1.2 times it'],
])('says what is wrong with %j', (line, expected) => {
  expect(() => parse(line)).toThrow(expected);
});

it('names the variable that is wrong', () => {
  expect(() => parse('', { KEELSON_LEADER_ELECT: 'yes' })).toThrow('KEELSON_LEADER_ELECT must be');
});

it('leaves a value that starts with a dash as it was typed', () => {
  expect(parse('-kubeconfig -odd-name -leader-elect -log-level warn')).toMatchObject({
    kubeconfig: '-odd-name',
    leaderElect: true,
    logLevel: 'warn',
  });
});
