import { checkGate, checkUpgrade, joinBus } from '@keelson/bus';
import { runOperator } from '@keelson/operator';
import { untilAborted } from '@keelson/tasks';
import { describeGitLab } from './announce.ts';
import { gitlabController } from './controller.ts';
import { flags } from './flags.ts';
import { answerUpgrade, checkGitLab } from './serve.ts';
import { createService, statusesAreCurrent } from './service.ts';
import { gitlabs } from './views.ts';

await runOperator({
  name: 'gitlab-status',
  description: 'Reports the state of each GitLab release, and the root cause when it is not ready.',
  flags,
  setUp(operator, settings) {
    const bus = joinBus(operator, settings);
    const service = createService(operator, bus);
    operator.control(gitlabController(service));
    operator.whileLeading(async (signal) => {
      await untilAborted(signal);
      service.prober.stop();
      service.migrationPoller.stop();
    });

    bus.announce(service.cluster.cache(gitlabs), describeGitLab, () => statusesAreCurrent(service));
    bus.serve(checkGate.GitLab, (gate, call) => checkGitLab(service, gate, call));
    bus.serve(checkUpgrade, (step, call) => answerUpgrade(service, step, call));
  },
});
