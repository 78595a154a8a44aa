import { type InternalRequest, phaseOf, wasEdited } from '@keelson/api-konflux';
import type { Description } from '@keelson/bus';
import { failedTasksOf } from './decisions/request-status.ts';

/** The condition's own message stays off the bus: Tekton and the rejections quote parameters. */
export function describeRequest(request: InternalRequest): Description | undefined {
  const reason = phaseOf(request);
  switch (reason) {
    case 'Waiting': {
      const message = "The pipeline has not started; the request's status says why";
      const waiting = request.status?.waiting;
      return waiting && { health: 'Progressing', reason: waiting.reason, message };
    }
    case 'Running':
      return { health: 'Progressing', reason, message: 'The pipeline is running' };
    case 'Succeeded':
      if (wasEdited(request)) {
        const message = 'The pipeline succeeded for an earlier spec, and the present one never ran';
        return { health: 'Unknown', reason: 'SpecEdited', message };
      }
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
      const what = request.status?.startTime ? `The pipeline failed${where}` : 'Nothing was run';
      const message = `${what}; the request's status says why`;
      return { health: 'Failing', reason, message };
    }
  }
}
