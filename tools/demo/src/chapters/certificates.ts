import { Certificate } from '@keelson/api-cert-manager';
import { Gateway } from '@keelson/api-gateway';
import { TLSPolicy } from '@keelson/api-kuadrant';
import type { SandboxCluster } from '@keelson/testing';
import { type Chapter, conditionOf } from '../chapter.ts';

const FILES = ['00-namespace', 'issuer', 'gateway', 'policy'];
const gitlab = { namespace: 'gateways', name: 'gitlab' };

export const certificates: Chapter = {
  title: 'tls-controller: one TLSPolicy, and a Certificate for each TLS listener',
  async play({ edges }, say) {
    await Promise.all(edges.map(({ cluster }) => applyExamples(cluster)));
    const [{ cluster }, other] = edges;
    await other.cluster.waitForCondition(TLSPolicy, gitlab, { type: 'Enforced' });
    await cluster.waitForCondition(TLSPolicy, gitlab, { type: 'Accepted' });
    const policy = await cluster.waitForCondition(TLSPolicy, gitlab, { type: 'Enforced' });
    const { listeners } = (await cluster.waitFor(Gateway, gitlab)).spec;
    say(cluster, `Certificates: ${await certificatesOn(cluster, listeners.length)}`);
    say(cluster, `TLSPolicy gateways/gitlab: ${conditionOf(policy, 'Enforced')}`);

    await cluster.patch(Gateway, gitlab, { spec: { listeners: listeners.slice(0, -1) } });
    const left = await certificatesOn(cluster, listeners.length - 1);
    say(cluster, `Without the listener "${String(listeners.at(-1)?.name)}", Certificates: ${left}`);
  },
};

async function applyExamples(cluster: SandboxCluster): Promise<void> {
  for (const file of FILES) await cluster.applyFile(`docs/examples/tls-controller/${file}.yaml`);
}

function certificatesOn(cluster: SandboxCluster, count: number): Promise<string> {
  return cluster.until(`${cluster.name} has ${count} Certificates`, async () => {
    const found = await cluster.list(Certificate, gitlab);
    const names = found.map(({ metadata, spec }) => `${metadata.name} (${String(spec.dnsNames)})`);
    if (found.length !== count) throw new Error(`it has: ${names.join(', ')}`);
    return names.join(', ');
  });
}
