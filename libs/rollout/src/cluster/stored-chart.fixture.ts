import { cactusCrd, deployment, hook, object } from '../release/manifests.fixture.ts';

const scaling = (kind: string, name: string) =>
  object(kind, `${name}-scaler`, {
    spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name } },
  });

/** One of each thing that is now sent or treated otherwise than when `stored-works.json` was recorded. */
export const storedChart = (image: string) => [
  cactusCrd({ conversion: { webhook: { clientConfig: { caBundle: 'Cg==' } } } }),
  object('Secret', 'key', { stringData: { a: 'b' } }),
  object('PersistentVolumeClaim', 'data'),
  object('Cactus', 'saguaro'),
  object('ConfigMap', 'skipped', {}, { 'argocd.argoproj.io/hook': 'Skip' }),
  object(
    'ServiceAccount',
    'root',
    {},
    { 'helm.sh/hook': 'pre-install,pre-upgrade', 'helm.sh/hook-delete-policy': 'hook-succeeded' },
  ),
  deployment('web', { replicas: 2, template: { image } }),
  deployment('queue', { replicas: 2, template: { image } }),
  scaling('HorizontalPodAutoscaler', 'web'),
  scaling('ScaledObject', 'queue'),
  object('Job', 'migrate', { spec: { ttlSecondsAfterFinished: 0 } }),
  object('Job', 'argo', {}, { 'argocd.argoproj.io/hook': 'PreSync' }),
  hook('twice', 'pre-install,post-install,pre-upgrade'),
  hook('probe', 'post-upgrade', 0, 'Pod'),
  hook('smoke', 'test'),
];

export const storedSpec = {
  healthChecks: [{ apiVersion: 'example.com/v1', kind: 'Cactus', condition: 'Ready' }],
};
