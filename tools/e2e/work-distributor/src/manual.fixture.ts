import { WorkBundle } from '@keelson/api-keelson';
import { Deployment } from '@keelson/api-workloads';
import { fromRoot } from '@keelson/sandbox';
import { readPage } from '@keelson/sandbox/testing';
import { it } from 'vitest';

const page = readPage('work-distributor.md');

/** The names in the first column of the page's table with this heading. */
function column(heading) {
  const [, table] = page.split(new RegExp(`^\\| ${heading} +\\|.*\\n`, 'm'));
  const cells = table
    .split('\n\n')[0]
    .match(/^\|[^|]*/gm)
    .join();
  return [...cells.matchAll(/`([^`]+)`/g)].map(([, name]) => name).sort();
}

export function manualScenarios(world) {
  it('works as the examples in the manual have it', async ({ expect }) => {
    const { hub, ocm } = world;
    const namespace = await hub.createNamespace('manual');
    const labels = { env: 'production', ring: 'canary' };
    const agent = await ocm.join('edge-1', hub, { shared: true, labels });
    // A real hub makes the set `default` itself.
    await ocm.bind('default');
    const examples = fromRoot('docs/examples/work-distributor');
    await hub.kubectl(['apply', '-n', namespace, '-f', examples]);
    for (const name of ['hello', 'settings']) {
      await hub.waitForCondition(WorkBundle, { namespace, name }, { type: 'Ready' });
    }
    const { spec } = await hub.get(Deployment, {
      namespace: agent.namespaceOf('hello'),
      name: 'hello',
    });
    expect(spec.template.spec.containers[0].env[0].value).toBe('Hello from edge-1');

    const served = (await world.service.metrics()).matchAll(/^# TYPE (keelson_work_\w+)/gm);
    expect(column('Metric')).toEqual([...served].map(([, name]) => name).sort());
  });

  it('has the fields and the states that the manual lists', ({ expect }) => {
    const { spec, status } =
      WorkBundle.definition().spec.versions[0].schema.openAPIV3Schema.properties;
    const fields = Object.keys(spec.properties).map((name) => `spec.${name}`);
    expect(column('Field')).toEqual(fields.sort());
    expect(column('State of a cluster')).toEqual(
      status.properties.clusters.items.properties.state.enum.toSorted(),
    );
  });
}
