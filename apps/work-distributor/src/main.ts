import { joinBus } from '@keelson/bus';
import { runOperator } from '@keelson/operator';
import { describeBundle } from './announce.ts';
import { bundleController } from './controller.ts';
import { flags } from './flags.ts';
import { createService } from './service.ts';
import { bundles } from './observe/views.ts';

await runOperator({
  name: 'work-distributor',
  description: 'Splits a WorkBundle into ManifestWorks and rolls them out, cluster by cluster.',
  flags,
  setUp(operator, settings) {
    const bus = joinBus(operator, settings);
    const service = createService(operator, settings, bus);
    operator.control(bundleController(service));

    bus.announce(service.hub.cache(bundles), describeBundle);
  },
});
