import type { ReadinessGate } from '@keelson/api-keelson';
import { type Bus, CallError, checkGate } from '@keelson/bus';
import type { Sighting } from './decisions/progress.ts';

export const GATE_NOT_READY = 'GateNotReady';
export const GATE_UNREACHABLE = 'GateUnreachable';

export function gateKeyOf({ kind, namespace, name }: Record<keyof ReadinessGate, string>): string {
  return `${kind} ${namespace}/${name}`;
}

/** Asks each gate's own service on that cluster. Only a yes from all of them is health. */
export async function askGates(
  bus: Bus,
  gates: readonly ReadinessGate[],
  { cluster, signal }: { cluster: string; signal: AbortSignal },
): Promise<Sighting> {
  const ask = async (gate: ReadinessGate): Promise<Sighting> => {
    const { kind, namespace, name } = gate;
    try {
      const verdict = await bus.call(checkGate[kind], { name }, { cluster, namespace, signal });
      if (verdict.passed) return { health: 'Healthy' };
      const message = `Waiting for ${gateKeyOf(gate)}: ${verdict.reason}: ${verdict.message}`;
      return { health: 'Progressing', reason: GATE_NOT_READY, message };
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      const message = `Cannot ask about ${gateKeyOf(gate)}: ${error.message}`;
      return { health: 'Unknown', reason: GATE_UNREACHABLE, message };
    }
  };
  const answers = await Promise.all(gates.map(ask));
  return (
    answers.find(({ health }) => health === 'Progressing') ??
    answers.find(({ health }) => health === 'Unknown') ?? { health: 'Healthy' }
  );
}
