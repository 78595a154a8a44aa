import { joinBus } from '@keelson/bus';
import { WorkApplier } from '@keelson/manifestwork';
import { runOperator } from '@keelson/operator';
import { describeBundle } from './announce.ts';
import { bundleController } from './controller.ts';
import { flags } from './flags.ts';
import { registerMetrics } from './metrics.ts';
import { bundles, works } from './views.ts';

await runOperator({
  name: 'work-distributor',
  description: 'Splits a WorkBundle into ManifestWorks and rolls them out, cluster by cluster.',
  flags,
  setUp(operator, settings) {
    const { cluster: hub, events, registry } = operator;
    const bus = joinBus(operator, settings);
    const applier = WorkApplier.forClient(hub.client, hub.cache(works));
    operator.control(
      bundleController({ hub, bus, events, applier, settings, memories: new Map() }),
    );
    bus.announce(hub.cache(bundles), describeBundle);
    registerMetrics(registry, hub.cache(bundles));
  },
});
