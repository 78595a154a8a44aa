import { describe, expect, it } from 'vitest';
import { hook, object, release } from '../release/manifests.fixture.ts';
import { Edge } from './edge.fixture.ts';

const web = (image: string) => object('Deployment', 'web', { spec: { image } });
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
    expect(edge.log).toEqual([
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
    expect(edge.manifestOf('web').spec).toEqual({ image: 'v1' });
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
    expect(edge.log).toEqual(['+sync', '+web', '+sync-post']);
  });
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
  expect(edge.log).toEqual(['+once', '~web']);
});
