import type { Kind, KubeObject, NamespacedObject, StatusCondition } from '@keelson/kube';

/** A whole Kubernetes object of any kind. */
export interface Manifest extends KubeObject {
  [field: string]: unknown;
}

export interface ResourceIdentifier {
  group?: string;
  /** The plural, not the kind. */
  resource: string;
  namespace?: string;
  name: string;
}

export interface FeedbackRule {
  type: 'WellKnownStatus' | 'JSONPaths';
  jsonPaths?: { name: string; path: string; version?: string }[];
}

export interface ConditionRule {
  condition: string;
  type: 'WellKnownConditions' | 'CEL';
  celExpressions?: string[];
  message?: string;
  messageExpression?: string;
}

export interface UpdateStrategy {
  type?: 'Update' | 'CreateOnly' | 'ServerSideApply' | 'ReadOnly';
  serverSideApply?: {
    force?: boolean;
    fieldManager?: string;
    ignoreFields?: {
      condition?: 'OnSpokePresent' | 'OnSpokeChange';
      jsonPaths?: string[];
      jsonPointers?: string[];
      jqPathExpressions?: string[];
    }[];
  };
}

export interface ManifestConfig {
  /** Its `name` and `namespace` may contain `*`. */
  resourceIdentifier: ResourceIdentifier;
  updateStrategy?: UpdateStrategy;
  feedbackRules?: FeedbackRule[];
  feedbackScrapeType?: 'Poll' | 'Watch';
  conditionRules?: ConditionRule[];
}

export interface DeleteOption {
  propagationPolicy?: 'Foreground' | 'Orphan' | 'SelectivelyOrphan';
  selectivelyOrphans?: { orphaningRules?: ResourceIdentifier[] };
  ttlSecondsAfterFinished?: number;
}

export interface Executor {
  subject: { type: 'ServiceAccount'; serviceAccount?: { namespace: string; name: string } };
}

export interface ManifestWorkSpec {
  workload?: { manifests?: Manifest[] };
  manifestConfigs?: ManifestConfig[];
  deleteOption?: DeleteOption;
  executor?: Executor;
}

export interface FeedbackValue {
  name: string;
  fieldValue: {
    type: 'Integer' | 'String' | 'Boolean' | 'JsonRaw';
    integer?: number;
    string?: string;
    boolean?: boolean;
    jsonRaw?: string;
  };
}

/** What the agent says about one manifest of a work. */
export interface ManifestStatus {
  resourceMeta: {
    ordinal: number;
    group?: string;
    version?: string;
    kind?: string;
    resource?: string;
    namespace?: string;
    name?: string;
  };
  statusFeedback?: { values?: FeedbackValue[] };
  conditions?: StatusCondition[];
}

/** Objects for one managed cluster. It lives on the hub, in the namespace named after it. */
export interface ManifestWork extends NamespacedObject {
  apiVersion: 'work.open-cluster-management.io/v1';
  kind: 'ManifestWork';
  spec: ManifestWorkSpec;
  status?: { conditions?: StatusCondition[]; resourceStatus?: { manifests?: ManifestStatus[] } };
}

export const ManifestWork: Kind<ManifestWork> = {
  apiVersion: 'work.open-cluster-management.io/v1',
  kind: 'ManifestWork',
  plural: 'manifestworks',
  namespaced: true,
};

/** Stands for a work on the managed cluster, and owns the objects that the work applied. */
export interface AppliedManifestWork extends KubeObject {
  apiVersion: 'work.open-cluster-management.io/v1';
  kind: 'AppliedManifestWork';
  spec: { hubHash: string; agentID?: string; manifestWorkName: string };
  status?: { appliedResources?: (ResourceIdentifier & { version: string; uid?: string })[] };
}

export const AppliedManifestWork: Kind<AppliedManifestWork> = {
  apiVersion: 'work.open-cluster-management.io/v1',
  kind: 'AppliedManifestWork',
  plural: 'appliedmanifestworks',
  namespaced: false,
};
