import { describe, expect, it } from 'vitest';
import { acceptanceScenarios, admissionScenarios } from './acceptance.fixture.ts';
import { affectedScenarios } from './affected.fixture.ts';
import { busScenarios } from './bus.fixture.ts';
import { certificateScenarios } from './certificates.fixture.ts';
import { interruptionScenarios, refusedWriteScenarios } from './faults.fixture.ts';
import { rivalScenarios } from './rivals.fixture.ts';
import { topologyScenarios } from './topology.fixture.ts';
import { useWorld } from './world.fixture.ts';

const world = useWorld({ nats: true });

describe.concurrent('refused writes', () => refusedWriteScenarios(world));
describe.concurrent('admission', () => admissionScenarios(world));
describe.concurrent('acceptance', () => acceptanceScenarios(world));
describe.concurrent('Certificates', () => certificateScenarios(world));
describe.concurrent('rivals', () => rivalScenarios(world));
describe.concurrent('affected objects', () => affectedScenarios(world));
describe('keelson topology', () => topologyScenarios(world));
describe('the bus', () => busScenarios(world));
describe('interruptions', () => interruptionScenarios(world));

it('has asked for no Secret in all that, and could not have read one', async () => {
  const resources = new Set(world.service.proxy.requests.map(({ resource }) => resource));
  expect(resources).toContain('certificates');
  expect(resources).not.toContain('secrets');
  const identity = '--as=system:serviceaccount:keelson-system:tls-controller';
  const rights = await world.cluster.kubectl(['auth', 'can-i', '--list', identity]);
  expect(rights).toContain('certificates.cert-manager.io');
  expect(rights).not.toContain('secrets');
});
