import { checkGate, joinBus } from '@keelson/bus';
import { runOperator } from '@keelson/operator';
import { createContext } from '@keelson/tasks';
import { describePolicy } from './announce.ts';
import { policyController, routeController } from './controller.ts';
import { flags } from './flags.ts';
import { WatchedGraph } from './graph/watched-graph.ts';
import { registerMetrics } from './metrics.ts';
import { checkPolicy } from './serve.ts';
import { runTopologyCommand } from './topology-command/command.ts';
import { policies } from './views.ts';

// `keelson topology` starts this bundle, so that it draws the very graph that the controller uses.
if (process.argv[2] === 'topology') {
  await runTopologyCommand(process.argv.slice(3));
} else {
  await runOperator({
    name: 'tls-controller',
    description: 'Keeps a cert-manager Certificate for each TLS listener that a TLSPolicy covers.',
    flags,
    setUp(operator, flags) {
      const { cluster, events, logger, registry } = operator;
      const watched = new WatchedGraph(cluster, flags.watchNamespace);
      const service = { cluster, events, watched };
      operator.control(policyController(service));
      operator.control(routeController(service));
      registerMetrics(registry, service);

      const bus = joinBus(operator, flags);
      bus.announce(cluster.cache(policies), describePolicy);
      bus.serve(checkGate.TLSPolicy, ({ name }, { namespace, signal }) =>
        checkPolicy({ namespace, name }, service, createContext({ logger, signal })),
      );
    },
  });
}
