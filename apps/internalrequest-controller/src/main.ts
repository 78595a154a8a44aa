import { joinBus, runPipeline } from '@keelson/bus';
import { runOperator } from '@keelson/operator';
import { runAllowListsCommand } from './allow-lists-command.ts';
import { describeRequest } from './announce.ts';
import { requestController } from './controller.ts';
import { configure, flags, serviceNamespaceOf } from './flags.ts';
import { startOrFindRequest } from './serve.ts';
import { createService } from './service.ts';
import { sweepController } from './sweep.ts';
import { warnAboutConfig } from './warn-about-config.ts';

// `keelson allow-lists` starts this bundle, so that it reads a request just as admission does.
if (process.argv[2] === 'allow-lists') {
  await runAllowListsCommand(process.argv.slice(3));
} else {
  await runOperator({
    name: 'internalrequest-controller',
    description:
      'Runs a Tekton pipeline for each InternalRequest. The config, the runs and the Lease are in the namespace SERVICE_NAMESPACE (default: default).',
    flags,
    configure,
    setUp(operator, settings, env) {
      const bus = joinBus(operator, settings);
      const service = createService(operator, settings, serviceNamespaceOf(env));
      operator.control(requestController(service));
      operator.control(sweepController(service));
      operator.whileRunning(warnAboutConfig(service, operator.logger));

      // While the runs cannot be seen, a request that says Running may have failed long ago.
      const { requests, runs } = service.caches;
      bus.announce(requests, describeRequest, () => !runs.problem);
      bus.serve(runPipeline, (request, call) => startOrFindRequest(service, request, call));
    },
  });
}
