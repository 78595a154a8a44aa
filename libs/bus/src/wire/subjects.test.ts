import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  callSubject,
  heartbeatSubject,
  isReplyTo,
  parseCallSubject,
  parseStateSubject,
  replySubject,
  stateSubject,
} from './subjects.ts';

const route = {
  from: 'hub',
  to: 'edge-1',
  service: 'gitlab-status',
  method: 'CheckGate',
  namespace: 'team',
};

describe('a subject', () => {
  it.each([
    [
      stateSubject({
        cluster: 'edge-1',
        kind: 'GitLab',
        namespace: 'team',
        name: 'git.example.com',
      }),
      'keelson.v1.edge-1.state.GitLab.team.git_example_com',
    ],
    [stateSubject({ kind: 'TLSPolicy' }), 'keelson.v1.*.state.TLSPolicy.*.*'],
    [
      heartbeatSubject({ cluster: 'hub', service: 'work-distributor' }),
      'keelson.v1.hub.service.work-distributor',
    ],
    [callSubject(route), 'keelson.v1.hub.rpc.edge-1.gitlab-status.CheckGate.team'],
    [replySubject(route, '7'), 'keelson.v1.edge-1.reply.hub.7'],
  ])('%s is as documented', (actual, documented) => expect(actual).toBe(documented));

  it('carries any text as one token, and gives it back', () => {
    const awkward = fc.constantFrom(...'.*> \t\r\n_%a');
    const text = fc.oneof(
      fc.string({ unit: 'binary', minLength: 1 }),
      fc.string({ unit: awkward, minLength: 1 }),
    );
    const resources = fc.record({ cluster: text, kind: text, namespace: text, name: text });
    fc.assert(
      fc.property(resources, (resource) => {
        expect(stateSubject(resource)).toMatch(/^keelson\.v1(\.[\w%-]+){5}$/);
        expect(parseStateSubject(stateSubject(resource))).toEqual(resource);
      }),
      { seed: 9 },
    );
  });

  it.each([
    'keelson.v2.a.state.K.n.x',
    'keelson.v1.a.state.K.n',
    'keelson.v1.a.state.K.n.x.y',
    'keelson.v1.a.service.K.n.x',
    'keelson.v1.a.state.K.n.%zz',
    'keelson.v1.%61.state.K.n.x',
  ])('%s names no resource', (subject) => expect(parseStateSubject(subject)).toBeUndefined());

  it('of a call has replies only from the callee to the caller', () => {
    expect(parseCallSubject(callSubject(route))).toEqual(route);
    expect(isReplyTo(route, 'keelson.v1.edge-1.reply.hub.7')).toBe(true);
    expect(isReplyTo(route, 'keelson.v1.hub.reply.edge-1.7')).toBe(false);
    expect(isReplyTo(route, 'keelson.v1.edge-1.reply.hub.>')).toBe(false);
  });
});
