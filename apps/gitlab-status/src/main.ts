import { checkGate, joinBus } from '@keelson/bus';
import { runOperator } from '@keelson/operator';
import { untilAborted } from '@keelson/tasks';
import { describeGitLab } from './announce.ts';
import { gitlabController } from './controller.ts';
import { flags } from './flags.ts';
import { probeCounter, registerMetrics } from './metrics.ts';
import { Prober } from './probe/prober.ts';
import { checkReadiness } from './serve.ts';
import { gitlabs } from './views.ts';

await runOperator({
  name: 'gitlab-status',
  description: 'Reports the state of each GitLab release, and the root cause when it is not ready.',
  flags,
  setUp(operator, flags) {
    const { cluster, events, registry } = operator;
    const instances = cluster.cache(gitlabs);
    registerMetrics(registry, () => instances.list());

    const probes = probeCounter(registry);
    const prober = new Prober(({ outcome }) => probes.inc({ outcome }));
    operator.whileLeading(async (signal) => {
      await untilAborted(signal);
      prober.stop();
    });

    const bus = joinBus(operator, flags);
    bus.announce(instances, describeGitLab);
    bus.serve(checkGate.GitLab, ({ name }, { namespace, signal }) =>
      checkReadiness(cluster, { namespace, name }, signal),
    );

    const policies = bus.follow('TLSPolicy');
    operator.control(gitlabController({ cluster, events, prober, policies }));
  },
});
