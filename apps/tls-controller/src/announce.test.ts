import { expect, it } from 'vitest';
import { describePolicy } from './announce.ts';
import { Model } from './model.fixture.ts';
import { gateway, https, issuer, policy } from './objects.fixture.ts';

const issuing = () => new Model(issuer(), gateway('gw', [https('web')]), policy('p', 'gw'));

function withCertificate(reason, ...more) {
  const model = issuing();
  const conditions = [{ type: 'Ready', status: 'False', reason, observedGeneration: 1 }, ...more];
  return model.apply({ ...model.get('Certificate', 'gw-web'), status: { conditions } });
}

function unreconciled(change) {
  const model = issuing().issue();
  model.put(change);
  return model;
}

const terminating = {
  ...policy('p', 'gw'),
  metadata: { namespace: 'shop', name: 'p', deletionTimestamp: 'now' },
};

it.each([
  ['an enforced policy', () => issuing().issue(), 'Ready', 'Enforced'],
  ['a new Certificate', issuing, 'Progressing', 'Unknown'],
  ['an issuance under way', () => withCertificate('DoesNotExist'), 'Progressing', 'Unknown'],
  ['an expired Certificate', () => withCertificate('Expired'), 'Failing', 'Unknown'],
  [
    'a failed issuance',
    () => withCertificate('DoesNotExist', { type: 'Issuing', status: 'False' }),
    'Failing',
    'Unknown',
  ],
  ['a missing issuer', () => issuing().issue().remove(issuer()).settle(), 'Failing', 'Invalid'],
  [
    'a status for an older spec',
    () => unreconciled(policy('p', 'other')),
    'Progressing',
    'Reconciling',
  ],
  ['a policy being deleted', () => unreconciled(terminating), 'Progressing', 'Deleting'],
])('describes %s', (_, arrange, health, reason) => {
  expect(describePolicy(arrange().get('TLSPolicy', 'p'))).toMatchObject({ health, reason });
});

it('says nothing of a policy that has no status', () => {
  expect(describePolicy(policy('p', 'gw'))).toBeUndefined();
});
