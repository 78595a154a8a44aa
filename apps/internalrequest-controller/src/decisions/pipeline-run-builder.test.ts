import { expect, it } from 'vitest';
import { NAME_LABEL, REQUEST_ANNOTATION } from '../names.ts';
import { aConfig, aRequest, pipeline } from '../objects.fixture.ts';
import { PipelineRunBuilder } from './pipeline-run-builder.ts';

const builder = (request = aRequest()) =>
  PipelineRunBuilder.for(request, { namespace: 'service', mark: {} });

it("copies the request's labels, but not over its own, and none of its annotations", () => {
  const group = 'internal-services.appstudio.openshift.io/group-id';
  const labels = { [group]: '7', [NAME_LABEL]: 'forged' };
  const { metadata } = builder(aRequest({ labels, annotations: { note: 'x' } })).build();
  expect(metadata.labels).toMatchObject({ [group]: '7', [NAME_LABEL]: 'sign' });
  expect(metadata.annotations).not.toHaveProperty('note');
});

it('keeps a long name whole in the annotation', () => {
  const name = 'a'.repeat(253);
  const { annotations } = builder(aRequest({ name })).build().metadata;
  expect(annotations[REQUEST_ANNOTATION]).toBe(`tenant/${name}`);
});

it("confines the cluster resolver to pipelines in the request's namespace", () => {
  const { pipelineRef } = pipeline('cluster', { name: 'sign' });
  expect(builder().withPipeline(pipelineRef, 'tenant').build().spec).toMatchObject(
    pipeline('cluster', { name: 'sign', namespace: 'tenant', kind: 'pipeline' }),
  );
});

it('passes a parameter that looks like JSON as a string', () => {
  const { spec } = builder().withParams({ list: '["a"]' }).build();
  expect(spec.params).toEqual([{ name: 'list', value: '["a"]' }]);
});

it('writes timeouts as Go prints them', () => {
  const { spec } = builder().withTimeouts({ pipeline: '00h11m00s', tasks: '0' }).build();
  expect(spec.timeouts).toEqual({ pipeline: '11m0s', tasks: '0s' });
});

it("leaves what the request does not set to Tekton's defaults", () => {
  const { spec } = builder().withParams({}).withTimeouts({}).withServiceAccount('').build();
  expect(spec).toEqual({ status: 'PipelineRunPending', taskRunTemplate: {} });
});

it.each([
  [undefined, 'workspace', '1Gi'],
  [{ size: '5Gi' }, 'workspace', '5Gi'],
  [{ name: 'data' }, 'data', '1Gi'],
])('makes a workspace from the volume claim %j', (volumeClaim, name, storage) => {
  expect(builder().withWorkspace(aConfig({ volumeClaim })).build().spec.workspaces).toMatchObject([
    { name, volumeClaimTemplate: { spec: { resources: { requests: { storage } } } } },
  ]);
});
