import type { Kind, NamespacedObject } from '@keelson/kube';

/** Knative's condition: unlike Kubernetes's own, it may lack a reason and a message. */
export interface RunCondition {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
}

export interface Param {
  name: string;
  value: string | string[] | Record<string, string>;
}

export interface PipelineRunSpec {
  pipelineRef?: { name?: string; resolver?: string; params?: Param[] };
  params?: Param[];
  /** Go durations. */
  timeouts?: { pipeline?: string; tasks?: string; finally?: string };
  taskRunTemplate?: { serviceAccountName?: string };
  workspaces?: { name: string; volumeClaimTemplate?: Record<string, unknown> }[];
  status?: 'Cancelled' | 'CancelledRunFinally' | 'StoppedRunFinally' | 'PipelineRunPending';
}

export interface PipelineRunStatus {
  conditions?: RunCondition[];
  startTime?: string;
  completionTime?: string;
  results?: Param[];
  childReferences?: { apiVersion: string; kind: string; name: string; pipelineTaskName: string }[];
}

export interface PipelineRun extends NamespacedObject {
  apiVersion: 'tekton.dev/v1';
  kind: 'PipelineRun';
  spec?: PipelineRunSpec;
  status?: PipelineRunStatus;
}

export const PipelineRun: Kind<PipelineRun> = {
  apiVersion: 'tekton.dev/v1',
  kind: 'PipelineRun',
  plural: 'pipelineruns',
  namespaced: true,
};

export interface TaskRun extends NamespacedObject {
  apiVersion: 'tekton.dev/v1';
  kind: 'TaskRun';
  spec?: { serviceAccountName?: string };
  status?: { conditions?: RunCondition[]; podName?: string };
}

export const TaskRun: Kind<TaskRun> = {
  apiVersion: 'tekton.dev/v1',
  kind: 'TaskRun',
  plural: 'taskruns',
  namespaced: true,
};
