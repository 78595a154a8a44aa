import { CERT_MANAGER_GROUP, Certificate } from '@keelson/api-cert-manager';
import type { SandboxCluster } from '@keelson/testing';

/** What cert-manager's webhook requires of the fields that a TLSPolicy can set, in CEL. */
const RULES = {
  'spec.dnsNames: at least one name must be set':
    "spec.?dnsNames.orValue([]).size() > 0 || spec.?commonName.orValue('') != ''",
  'spec.commonName: must have at most 64 bytes': "size(bytes(spec.?commonName.orValue(''))) <= 64",
  'spec.duration: must be at least 1h': "duration(spec.?duration.orValue('1h')) >= duration('1h')",
  'spec.renewBefore: must be at least 5m, and less than the duration':
    "duration(spec.?renewBefore.orValue('5m')) >= duration('5m') && " +
    "duration(spec.?renewBefore.orValue('5m')) < duration(spec.?duration.orValue('2160h'))",
  'spec.revisionHistoryLimit: must not be less than 1':
    'spec.?revisionHistoryLimit.orValue(1) >= 1',
  'spec.secretTemplate.labels: must be valid labels':
    'spec.?secretTemplate.?labels.orValue({}).all(key, ' +
    '!format.qualifiedName().validate(key).hasValue() && ' +
    '!format.labelValue().validate(spec.secretTemplate.labels[key]).hasValue())',
  'spec.secretTemplate.annotations: cert-manager.io/* annotations are not allowed':
    'spec.?secretTemplate.?annotations.orValue({}).all(key, ' +
    "!key.startsWith('cert-manager.io/') || key == 'cert-manager.io/allow-direct-injection')",
};

/** The API server enforces these itself, which spares each write a call to a webhook. */
export async function installValidation(cluster: SandboxCluster): Promise<void> {
  const apiVersion = 'admissionregistration.k8s.io/v1';
  const metadata = { name: 'stand-in.cert-manager.io' };
  const resourceRules = [
    {
      apiGroups: [CERT_MANAGER_GROUP],
      apiVersions: ['*'],
      resources: [Certificate.plural],
      operations: ['CREATE', 'UPDATE'],
    },
  ];
  const validations = Object.entries(RULES).map(([message, rule]) => ({
    message,
    expression: rule.replaceAll('spec.', 'object.spec.'),
  }));
  await cluster.apply({
    apiVersion,
    kind: 'ValidatingAdmissionPolicy',
    metadata,
    spec: { matchConstraints: { resourceRules }, validations },
  });
  await cluster.apply({
    apiVersion,
    kind: 'ValidatingAdmissionPolicyBinding',
    metadata,
    spec: { policyName: metadata.name, validationActions: ['Deny'] },
  });
}
