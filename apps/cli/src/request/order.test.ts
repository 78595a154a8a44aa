import { describe, expect, it } from 'vitest';
import { orderFrom } from './order.ts';

describe('the order made from the flags', () => {
  it.each([
    ['sign', {}, 'cluster', { name: 'sign' }],
    ['a.yaml', { gitUrl: 'u' }, 'git', { url: 'u', pathInRepo: 'a.yaml' }],
    [
      'a.yaml',
      { gitUrl: 'u', gitRevision: 'v1', resolverParam: { token: 't' } },
      'git',
      { url: 'u', revision: 'v1', pathInRepo: 'a.yaml', token: 't' },
    ],
    [
      undefined,
      { resolver: 'bundles', resolverParam: { bundle: 'b' } },
      'bundles',
      { bundle: 'b' },
    ],
  ])('finds %s with %o', (pipeline, options, resolver, params) => {
    expect(orderFrom(pipeline, options).spec.pipeline.pipelineRef).toEqual({
      resolver,
      params: Object.entries(params).map(([name, value]) => ({ name, value })),
    });
  });

  it.each([
    [undefined, {}, 'name a pipeline'],
    ['sign', { gitRevision: 'v1' }, 'needs --git-url'],
    ['sign', { resolver: 'hub' }, 'by --resolver-param alone'],
    ['sign', { key: '' }, '--key is empty'],
  ])('refuses %s with %o', (pipeline, options, message) => {
    expect(() => orderFrom(pipeline, options)).toThrow(message);
  });

  it('is a new run each time, unless it is given a key', () => {
    expect(orderFrom('sign', {}).key).not.toBe(orderFrom('sign', {}).key);
    expect(orderFrom('sign', { key: 'release-7' }).key).toBe('release-7');
  });
});
