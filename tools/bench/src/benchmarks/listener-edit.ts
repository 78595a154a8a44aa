import { setTimeout as delay } from 'node:timers/promises';
import { Gateway } from '@keelson/api-gateway';
import { pathOf } from '@keelson/testing';
import { type Benchmark, counted, scaled, withSandbox } from '../benchmark.ts';
import { atMost, median } from '../figure.ts';
import { gatewayClusters, type GatewayFleet, NAMESPACE, setUpGateways } from '../gateway-fleet.ts';
import { timeUntil } from '../observer.ts';
import { interleave, typical } from '../rounds.ts';
import { cpuMs, untilIdle } from '../usage.ts';

const FEW = 20;
/** Lets the status writes of one edit end before the next edit starts. */
const PAUSE_MS = 25;

let edits = 0;

/** Milliseconds from changing a listener's hostname until its Certificate has it. */
function edit({ cluster, certificates }: GatewayFleet, gateway: string): Promise<number> {
  const value = `edit-${++edits}.example.com`;
  const patch = [{ op: 'replace', path: '/spec/listeners/0/hostname', value }];
  const path = `${pathOf(Gateway, NAMESPACE)}/${gateway}`;
  return timeUntil(
    [certificates.when(`a Certificate has ${value}`, ({ spec }) => spec.dnsNames?.includes(value))],
    () => cluster.plane.api.patch(path, patch, 'application/json-patch+json'),
  );
}

export const listenerEdit: Benchmark = (settings) =>
  withSandbox({ clusters: gatewayClusters }, async ({ clusters }) => {
    const many = Math.max(FEW, scaled(2000, settings));
    const count = Math.max(FEW, scaled(200, settings));

    const editsAmong = async (
      name: 'small' | 'large',
      gateways: number,
    ): Promise<() => Promise<{ latencyMs: number; cpuMs: number }>> => {
      const fleet = await setUpGateways(clusters[name], gateways);
      await fleet.timeSync(() => fleet.service.start());
      const { pid } = fleet.service.replica;
      const round = async (): Promise<{ latencyMs: number; cpuMs: number }> => {
        await untilIdle(pid);
        const cpuBefore = cpuMs(pid);
        const latencies: number[] = [];
        for (let index = 0; index < count; index++) {
          latencies.push(await edit(fleet, `gateway-${index % gateways}`));
          await delay(PAUSE_MS);
        }
        return { latencyMs: median(latencies), cpuMs: (cpuMs(pid) - cpuBefore) / count };
      };
      // A large first sync warms the compiler up, so the small one needs practice to compare fairly.
      for (let practice = 0; practice < 3; practice++) await round();
      return round;
    };

    const small = await editsAmong('small', FEW);
    const large = await editsAmong('large', many);
    const rounds = await interleave({ small, large }, settings);
    return (['latencyMs', 'cpuMs'] as const).map((quantity) => ({
      work: `One listener edit among ${counted(many)} Gateways`,
      measure: `${quantity === 'cpuMs' ? 'CPU' : 'latency'} ÷ that among ${FEW}`,
      target: atMost(1.5),
      samples: rounds.map((round) => round.large[quantity] / round.small[quantity]),
      detail: `${typical(rounds, (r) => r.large[quantity])} ms; among ${FEW}, ${typical(rounds, (r) => r.small[quantity])} ms`,
    }));
  });
