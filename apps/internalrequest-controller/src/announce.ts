import { type InternalRequest, phaseOf } from '@keelson/api-konflux';
import type { Description } from '@keelson/bus';
import { failedTasksOf } from './decisions/request-status.ts';

/** The condition's own message stays off the bus: Tekton and the rejections quote parameters. */
export function describeRequest(request: InternalRequest): Description | undefined {
  const reason = phaseOf(request);
  switch (reason) {
    case 'Waiting':
      return undefined;
    case 'Running':
      return { health: 'Progressing', reason, message: 'The pipeline is running' };
    case 'Succeeded':
      return { health: 'Ready', reason, message: 'The pipeline succeeded' };
    case 'Rejected':
      return {
        health: 'Failing',
        reason,
        message: "Nothing was run; the request's status says why",
      };
    case 'Failed': {
      const tasks = failedTasksOf(request);
      const where = tasks.length > 0 ? ` in task ${tasks.join(', ')}` : '';
      const message = `The pipeline failed${where}; the request's status says why`;
      return { health: 'Failing', reason, message };
    }
  }
}
