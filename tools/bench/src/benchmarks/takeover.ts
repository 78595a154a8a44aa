import { Lease } from '@keelson/api-core';
import { type Benchmark, built, withSandbox } from '../benchmark.ts';
import { atMost } from '../figure.ts';
import { Observer, timeUntil } from '../observer.ts';
import { interleave } from '../rounds.ts';

export const takeover: Benchmark = (settings) =>
  withSandbox({ clusters: { edge: {} } }, async ({ clusters: { edge } }) => {
    const leases = await Observer.start(edge, Lease);
    const service = await edge.install({ ...built('gitlab-status'), values: {} });
    let leader = service.replica;
    let transitions = 0;
    await edge.until('it leads', () => leader.logs().includes('Became the leader'));

    const secondsAfter = async (ending: 'stop' | 'kill'): Promise<number> => {
      const standby = await service.addReplica();
      await edge.until('it stands by', () => standby.logs().includes('Standing by'));
      transitions++;
      const taken = leases.when('it leads', ({ spec }) => spec?.leaseTransitions === transitions);
      const ms = await timeUntil([taken], () => leader[ending]());
      leader = standby;
      return ms / 1000;
    };
    const rounds = await interleave(
      { stopped: () => secondsAfter('stop'), killed: () => secondsAfter('kill') },
      settings,
    );

    const work = 'A standby takes over';
    return [
      {
        work,
        measure: 'seconds after SIGTERM',
        target: atMost(5),
        samples: rounds.map(({ stopped }) => stopped),
        detail: 'a retry period of 2 s',
      },
      {
        work,
        measure: 'seconds after SIGKILL',
        target: atMost(19),
        samples: rounds.map(({ killed }) => killed),
        detail: 'a Lease of 15 s',
      },
    ];
  });
