import { Certificate } from '@keelson/api-cert-manager';
import { Gateway } from '@keelson/api-gateway';
import { TLSPolicy } from '@keelson/api-kuadrant';
import { type Stored, timestamp } from '@keelson/kube';
import type { RawApi } from '@keelson/servers';
import { pathOf } from '@keelson/testing';
import { type Benchmark, counted, scaled, withSandbox } from '../benchmark.ts';
import { atLeast, atMost } from '../figure.ts';
import {
  AFFECTED,
  gatewayClusters,
  type GatewayFleet,
  NAMESPACE,
  setUpGateways,
} from '../gateway-fleet.ts';
import { bestConcurrency, interleave, typical } from '../rounds.ts';
import { serviceAccountApi } from '../service-account.ts';
import pMap from 'p-map';

const condition = (type: string, status: string, reason: string): object => ({
  type,
  status,
  reason,
  message: `${type} is ${status}`,
  lastTransitionTime: timestamp(),
});

async function writeStatuses(
  api: RawApi,
  name: string,
  ofPolicy: object[],
  ofGateway: object[],
): Promise<void> {
  await api.patch(`${pathOf(TLSPolicy, NAMESPACE)}/${name}/status`, {
    status: { conditions: ofPolicy },
  });
  await api.patch(`${pathOf(Gateway, NAMESPACE)}/${name}/status`, {
    status: { conditions: ofGateway },
  });
}

/** The three writes that one Gateway needs. */
async function floorFor(
  api: RawApi,
  { apiVersion, kind, metadata, spec }: Stored<TLSPolicy>,
): Promise<void> {
  const { name, uid } = metadata;
  await api.post(pathOf(Certificate, NAMESPACE), {
    apiVersion: Certificate.apiVersion,
    kind: Certificate.kind,
    metadata: {
      name: `${name}-web`,
      labels: { app: 'kuadrant' },
      ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
    },
    spec: {
      dnsNames: [`web.${name}.example.com`],
      secretName: `${name}-web-tls`,
      issuerRef: spec?.issuerRef,
      usages: ['digital signature', 'key encipherment'],
    },
  });
  const ofPolicy = [
    condition('Accepted', 'True', 'Accepted'),
    condition('Enforced', 'False', 'Unknown'),
  ];
  await writeStatuses(api, name, ofPolicy, [condition(AFFECTED, 'True', 'Accepted')]);
}

/** Times a sync, and then undoes it. */
async function syncMs(fleet: GatewayFleet, sync: () => Promise<unknown>): Promise<number> {
  const { api } = fleet.cluster.plane;
  const ms = await fleet.timeSync(sync);
  await fleet.service.stop();
  await api.delete(pathOf(Certificate, NAMESPACE));
  await pMap(fleet.policies, ({ metadata }) => writeStatuses(api, metadata.name, [], []), {
    concurrency: 16,
  });
  await fleet.certificates.quiet();
  return ms;
}

async function floorMs(fleet: GatewayFleet, concurrency: number): Promise<number> {
  const api = await serviceAccountApi(fleet.cluster, fleet.service);
  const write = (policy: Stored<TLSPolicy>): Promise<void> => floorFor(api, policy);
  return syncMs(fleet, () => pMap(fleet.policies, write, { concurrency }));
}

export const firstSync: Benchmark = (settings) =>
  withSandbox({ clusters: gatewayClusters }, async ({ clusters }) => {
    const few = scaled(200, settings);
    const small = await setUpGateways(clusters.small, few);
    const large = await setUpGateways(clusters.large, few * 10);
    const concurrency = await bestConcurrency((atOnce) => floorMs(small, atOnce), settings);
    const rounds = await interleave(
      {
        floor: () => floorMs(large, concurrency),
        large: () => syncMs(large, () => large.service.start()),
        small: () => syncMs(small, () => small.service.start()),
      },
      settings,
    );
    const seconds = (name: 'floor' | 'large' | 'small'): string =>
      `${typical(rounds, (round) => round[name] / 1000)} s`;
    const work = `First sync of ${counted(few * 10)} Gateways`;
    return [
      {
        work,
        measure: "throughput ÷ the floor's",
        target: atLeast(0.7),
        samples: rounds.map((round) => round.floor / round.large),
        detail: `${seconds('large')}; floor ${seconds('floor')}, ${concurrency} at once`,
      },
      {
        work,
        measure: `time ÷ that for ${counted(few)}`,
        target: atMost(12),
        samples: rounds.map((round) => round.large / round.small),
        detail: `${seconds('small')} for ${counted(few)}`,
      },
    ];
  });
