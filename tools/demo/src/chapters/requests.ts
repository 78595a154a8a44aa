import { InternalRequest } from '@keelson/api-konflux';
import { type Chapter, conditionOf, mustHold } from '../chapter.ts';
import { PLATFORM } from '../fleet.ts';

const EXAMPLE = 'docs/examples/internalrequest-controller/request.yaml';

export const requests: Chapter = {
  title: 'internalrequest-controller: a request on the hub runs a pipeline on the private cluster',
  async play({ hub, private: home, tekton }, say) {
    const allowed = { namespace: PLATFORM, name: 'sign-image' };
    const stranger = { ...allowed, namespace: 'default' };
    await Promise.all([allowed, stranger].map((where) => hub.applyFile(EXAMPLE, where)));

    const done = await hub.waitForCondition(InternalRequest, allowed, { type: 'Succeeded' });
    const rejection = { type: 'Succeeded', status: 'False', reason: 'Rejected' };
    const rejected = await hub.waitForCondition(InternalRequest, stranger, rejection);

    const runs = tekton.runs().map(({ metadata }) => metadata.name);
    const results = Object.entries(done.status?.results ?? {}).map((pair) => pair.join('='));
    mustHold(runs.length === 1 && results.length > 0, 'one run, with results', { runs, results });
    say(
      home,
      `PipelineRun ${runs.join()} ran on ${tekton.real ? 'Tekton' : 'the Tekton stand-in'}`,
    );
    say(hub, `InternalRequest platform/sign-image succeeded, with ${results.join(', ')}`);
    say(hub, `InternalRequest default/sign-image: ${conditionOf(rejected, 'Succeeded')}`);
  },
};
