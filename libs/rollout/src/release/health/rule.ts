import type { Manifest } from '@keelson/api-ocm';
import type { Feedback } from '@keelson/manifestwork';

export interface Fault {
  /** It will not come right by waiting. */
  readonly failed?: boolean;
  readonly message: string;
}

/** What the rest of the bundle says about an object. */
export interface Relations {
  /** An autoscaler in the bundle sets its replicas. */
  readonly autoscaled?: boolean;
  /** It is a claim that may stay Pending until a pod mounts it. */
  readonly awaitsConsumer?: boolean;
  /** A readiness gate of the bundle asks about it. */
  readonly gated?: boolean;
}

/** The fields to ask the agent for, by JSONPath, and what is wrong going by their values. */
export interface HealthRule {
  readonly paths: Readonly<Record<string, string>>;
  /** Default: every object of the kind. */
  appliesTo?(manifest: Manifest): boolean;
  judge(values: Feedback, object: { manifest: Manifest; relations: Relations }): Fault | undefined;
}

export const conditionPath = (type: string, field: string): string =>
  `.status.conditions[?(@.type=="${type}")].${field}`;

export const generations = {
  generation: '.metadata.generation',
  observed: '.status.observedGeneration',
};

export function unobserved({ generation, observed }: Feedback): Fault | undefined {
  return Number(observed ?? 0) < Number(generation ?? 1)
    ? { message: 'its controller has not seen the change yet' }
    : undefined;
}
