import { describe, expect, it } from 'vitest';
import { deployment, hook, object, release } from '../release/manifests.fixture.ts';
import { Edge } from './edge.fixture.ts';

const web = (image: string) => deployment('web', { image });
const chart = (image: string) =>
  release([
    object('Namespace', 'shop'),
    web(image),
    object('Job', `migrate-${image}`),
    hook('notify', 'post-install,post-upgrade'),
    hook('secrets-b', 'pre-install,pre-upgrade'),
    hook('secrets-a', 'pre-install,pre-upgrade'),
    hook('seed', 'pre-install', 2),
    hook('account', 'pre-install,pre-upgrade', 0, 'ServiceAccount'),
    hook('check', 'pre-upgrade', -10),
  ]);
const FAILED = { failed: 'True', message: 'BackoffLimitExceeded' };
const created = ({ log }: Edge) =>
  log.filter((entry) => entry.startsWith('+')).map((entry) => entry.slice(1));

async function installed() {
  const edge = new Edge();
  await edge.deliver(await chart('v1'));
  return edge;
}

describe('hooks', () => {
  it('run by weight and name on install, after the Namespace, with the post hook last', async () => {
    const edge = await installed();
    expect(edge.log.slice(0, 8)).toEqual([
      '+shop',
      '+account',
      '+secrets-a',
      '+secrets-b',
      '+seed',
      '~shop,web',
      '+migrate-v1',
      '+notify',
    ]);
    expect(await edge.deliver(await chart('v1'))).toMatchObject({ state: 'Healthy' });
    expect(edge.log).toEqual([]);
  });

  it('run again on upgrade, the upgrade check before anything else', async () => {
    const edge = await installed();
    await edge.deliver(await chart('v2'));
    expect(edge.log.slice(4)).toEqual([
      '+check',
      '+secrets-a',
      '+secrets-b',
      '~shop,web',
      '+migrate-v2',
      '-migrate-v1',
      '+notify',
    ]);
  });

  it('hold everything after them until they finish', async () => {
    const edge = await installed();
    edge.feedback.check = {};
    expect(await edge.deliver(await chart('v2'))).toMatchObject({
      state: 'Progressing',
      reason: 'HookRunning',
    });
    expect(created(edge)).toEqual(['check']);
    expect(edge.manifestOf('web').spec).toMatchObject({ image: 'v1' });
  });

  it('stay failed until a retry, which runs only the failed one again, once', async () => {
    const edge = await installed();
    edge.feedback['secrets-a'] = FAILED;
    const failure = {
      state: 'Failed',
      reason: 'HookFailed',
      message: 'Job shop/secrets-a: BackoffLimitExceeded',
    };
    expect(await edge.deliver(await chart('v2'))).toMatchObject(failure);
    edge.bundle.metadata.annotations['keelson.dev/retry'] = '1';
    expect(await edge.deliver(await chart('v2'))).toMatchObject(failure);
    expect(edge.log).toEqual(['-secrets-a', '+secrets-a']);
  });

  it('take a return to the first revision for an upgrade, even if the failed one changed nothing', async () => {
    const edge = await installed();
    edge.feedback.check = FAILED;
    await edge.deliver(await chart('v2'));
    edge.feedback = {};
    expect(await edge.deliver(await chart('v1'))).toMatchObject({ state: 'Healthy' });
    expect(created(edge)).toEqual(['check', 'secrets-a', 'secrets-b', 'notify']);
  });

  it('take the revision after a failed pre-install hook for an install', async () => {
    const edge = new Edge();
    edge.feedback.seed = FAILED;
    await edge.deliver(await chart('v1'));
    edge.feedback = {};
    await edge.deliver(await chart('v2'));
    expect(created(edge)).toEqual(['secrets-a', 'secrets-b', 'seed', 'migrate-v2', 'notify']);
  });

  it.each(['v1', 'v2'])('do not run again when a work of %s is deleted by hand', async (image) => {
    const edge = await installed();
    await edge.deliver(await chart(image));
    edge.works.delete(edge.workOf('web').metadata.name);
    await edge.deliver(await chart(image));
    expect(edge.log).toEqual(['+shop,web']);
  });

  it('do not run again on a cluster that has passed, even if all its works are deleted by hand', async () => {
    const edge = new Edge();
    const version = (image: string) => release([web(image), hook('seed', 'pre-install')]);
    await edge.deliver(await version('v1'));
    await edge.deliver(await version('v2'));
    edge.passed = true;
    edge.works.clear();
    await edge.deliver(await version('v2'));
    expect(edge.log).toEqual(['+web']);
  });

  it('that come after the release wait for it to be healthy', async () => {
    const edge = new Edge();
    edge.feedback.web = { generation: 1, observed: 1, wanted: 1, updated: 1 };
    await edge.deliver(await chart('v1'));
    expect(created(edge)).toContain('migrate-v1');
    expect(created(edge)).not.toContain('notify');
  });

  it('leave what only an install creates in place, and rewrite no work that did not change', async () => {
    const edge = new Edge();
    edge.manifestLimit = 400;
    const version = (image: string) =>
      release([
        web(image),
        object('ConfigMap', 'big', { data: { a: 'a'.repeat(200) } }),
        hook('password', 'pre-install', 0, 'Secret'),
      ]);
    await edge.deliver(await version('v1'));
    await edge.deliver(await version('v2'));
    expect(edge.log).toEqual(['~web']);
  });

  it('run twice, under a second name, if they are both pre and post', async () => {
    const edge = new Edge();
    await edge.deliver(await release([web('v1'), hook('sync', 'pre-install,post-install')]));
    expect(created(edge)).toEqual(['sync', 'web', 'sync-post']);
  });
});

describe('a post-install hook', () => {
  const version = (image: string, spec = {}) =>
    release([web(image), hook('format', 'pre-install'), hook('admin', 'post-install')], spec);
  const DOWN = { generation: 1, observed: 1, wanted: 1, updated: 1, total: 1 };

  it('is named while the workload holds it, and starts early if the bundle says so', async () => {
    const edge = new Edge();
    edge.feedback.web = DOWN;
    expect((await edge.deliver(await version('v1'))).message).toMatch(
      /^Deployment shop\/web: .* the hook Job shop\/admin; .*postHooksAfter: Applied$/,
    );
    expect(await edge.deliver(await version('v1', { postHooksAfter: 'Applied' }))).toMatchObject({
      reason: 'NotReady',
    });
    expect(created(edge)).toEqual(['admin']);
  });

  it.each([{ web: DOWN }, { admin: FAILED }])(
    'is owed until it has succeeded, however many releases that takes: %j',
    async (feedback) => {
      const edge = new Edge();
      edge.feedback = feedback;
      await edge.deliver(await version('v1'));
      await edge.deliver(await version('v2'));
      edge.feedback = {};
      expect(await edge.deliver(await version('v3'))).toMatchObject({ state: 'Healthy' });
      expect(created(edge)).toEqual(['admin']);
      await edge.deliver(await version('v4'));
      expect(created(edge)).toEqual([]);
    },
  );
});

describe('an account that is a hook', () => {
  const account = (policy: string, events = 'pre-install,pre-upgrade') =>
    object(
      'ServiceAccount',
      'root',
      {},
      { 'helm.sh/hook': events, 'helm.sh/hook-delete-policy': policy },
    );
  const setUp = hook('set-up', 'pre-install,pre-upgrade');

  it.each([
    ['before-hook-creation', undefined, false],
    ['hook-succeeded', undefined, true],
    ['hook-succeeded', FAILED, false],
    ['hook-succeeded', {}, false],
    ['before-hook-creation, hook-failed', FAILED, true],
  ])('with %s and a run that reports %j is deleted: %s', async (policy, feedback, deleted) => {
    const edge = new Edge();
    if (feedback) edge.feedback['set-up'] = feedback;
    await edge.deliver(await release([web('v1'), account(policy), setUp]));
    expect(edge.log.includes('-root')).toBe(deleted);
  });

  it('comes back for a retry and for the next revision', async () => {
    const edge = new Edge();
    const version = (image: string) =>
      release([web(image), account('hook-succeeded,hook-failed'), setUp]);
    edge.feedback['set-up'] = FAILED;
    await edge.deliver(await version('v1'));
    edge.bundle.metadata.annotations['keelson.dev/retry'] = '1';
    await edge.deliver(await version('v1'));
    expect(edge.log).toEqual(['+root', '-set-up', '+set-up', '-root']);
    edge.feedback = {};
    await edge.deliver(await version('v2'));
    expect(edge.log).toEqual(['-set-up', '+root', '+set-up', '-root', '+web']);
  });

  it('stays from a pre hook to a post hook that it also serves', async () => {
    const edge = new Edge();
    const both = account('hook-succeeded', 'pre-install,post-install');
    await edge.deliver(await release([web('v1'), both, setUp, hook('tidy', 'post-install')]));
    expect(edge.log.filter((line) => line[0] !== '~')).toEqual([
      '+root',
      '+set-up',
      '+web',
      '+tidy',
      '-root',
    ]);
  });

  it('goes after a post-install hook that a later revision has run', async () => {
    const edge = new Edge();
    const hooks = [account('hook-succeeded', 'post-install'), hook('admin', 'post-install')];
    edge.feedback.web = {};
    await edge.deliver(await release([web('v1'), ...hooks]));
    edge.feedback = {};
    await edge.deliver(await release([web('v2'), ...hooks]));
    expect(edge.log.filter((line) => line[0] !== '~')).toEqual(['+root', '+admin', '-root']);
  });

  it('and a plain object too comes first, stays, and follows the release', async () => {
    const edge = new Edge();
    const version = (image: string) =>
      release([
        account('hook-succeeded', 'pre-install'),
        setUp,
        object('ServiceAccount', 'root', {}, { image }),
      ]);
    await edge.deliver(await version('v1'));
    expect(edge.log).toEqual(['+root', '+set-up']);
    await edge.deliver(await version('v2'));
    expect(edge.manifestOf('root').metadata.annotations).toEqual({ image: 'v2' });
    await expect(
      release([
        account(''),
        object('ServiceAccount', 'root', { automountServiceAccountToken: false }),
      ]),
    ).rejects.toThrow('ServiceAccount shop/root is defined twice');
  });
});

it("runs Argo CD's hooks by phase and wave, and leaves out those with no counterpart", async () => {
  const argo = (name: string, phase: string, wave = '0') =>
    object(
      'Job',
      name,
      {},
      { 'argocd.argoproj.io/hook': phase, 'argocd.argoproj.io/sync-wave': wave },
    );
  const chart = await release([
    web('v1'),
    argo('a', 'PreSync', '2'),
    argo('b', 'PreSync,PostSync', '-1'),
    argo('wipe', 'PostDelete'),
    argo('page', 'SyncFail'),
  ]);
  const edge = new Edge();
  await edge.deliver(chart);
  expect(created(edge)).toEqual(['b', 'a', 'web', 'b-post']);
  expect(chart.skippedHooks).toEqual(['Job page (SyncFail)', 'Job wipe (PostDelete)']);
});

describe('a Job', () => {
  const job = (image: string) =>
    object('Job', 'migrate', { spec: { image, ttlSecondsAfterFinished: 0 } });

  it('has a work of its own with a Complete rule, and no time to live', async () => {
    const edge = new Edge();
    await edge.deliver(
      await release([web('v1'), job('v1')], { deleteOption: { propagationPolicy: 'Orphan' } }),
    );
    expect(edge.log).toEqual(['+web', '+migrate']);
    expect(edge.manifestOf('migrate').spec).toEqual({ image: 'v1' });
    expect(edge.workOf('migrate').spec.manifestConfigs).toMatchObject([
      { conditionRules: [{ condition: 'Complete' }] },
    ]);
    expect(edge.workOf('migrate').spec.deleteOption).toBeUndefined();
  });

  it('is replaced when it changes under the same name, and not when something else does', async () => {
    const edge = new Edge();
    await edge.deliver(await release([web('v1'), job('v1')]));
    await edge.deliver(await release([web('v2'), job('v1')]));
    expect(edge.log).toEqual(['~web']);
    await edge.deliver(await release([web('v2'), job('v2')]));
    expect(edge.log).toEqual(['-migrate', '+migrate']);
  });

  it('that failed runs again, once, for a revision that leaves it unchanged', async () => {
    const edge = new Edge();
    edge.feedback.migrate = FAILED;
    await edge.deliver(await release([web('v1'), job('v1')]));
    expect(await edge.deliver(await release([web('v2'), job('v1')]))).toMatchObject({
      reason: 'JobFailed',
    });
    expect(edge.log).toEqual(['~web', '-migrate', '+migrate']);
  });

  it('does not run again when its work is edited by hand', async () => {
    const edge = new Edge();
    const only = await release([job('v1')]);
    await edge.deliver(only);
    edge.manifestOf('migrate').spec = { image: 'edited' };
    await edge.deliver(only);
    expect(edge.log).toEqual(['~migrate']);
    edge.workOf('migrate').metadata.annotations = {};
    await edge.deliver(only);
    expect(edge.log).toEqual(['~migrate']);
  });
});

it('moves an object that gains a Complete rule to its own work before the shared one lets go', async () => {
  const edge = new Edge();
  const manifests = [web('v1'), object('Pod', 'once')];
  await edge.deliver(await release(manifests));
  const conditionRules = [{ condition: 'Complete', type: 'WellKnownConditions' as const }];
  await edge.deliver(
    await release(manifests, {
      manifestConfigs: [
        { resourceIdentifier: { resource: 'pods', namespace: 'shop', name: 'o*' }, conditionRules },
      ],
    }),
  );
  expect(edge.log).toEqual(['~once,web', '+once', '~web']);
});
