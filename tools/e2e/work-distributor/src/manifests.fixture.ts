import { smallCrd } from '@keelson/sandbox';
import { POD_STATE_ANNOTATION } from '@keelson/sandbox/stand-ins/kubelet';

export const configMap = (name, value = 'v1', annotations = undefined) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, annotations },
  data: { value },
});

/** ConfigMaps `part-0`, `part-1` and so on, of about these many bytes. */
export const parts = (...sizes) =>
  sizes.map((size, index) => configMap(`part-${index}`, 'x'.repeat(size)));

/** `podState` is what the kubelet's stand-in does with its pods. */
const template = (app, image, podState, spec = {}) => ({
  metadata: { labels: { app }, annotations: podState && { [POD_STATE_ANNOTATION]: podState } },
  spec: { containers: [{ name: 'main', image }], ...spec },
});

export const workload = (kind, name, image, podState = undefined) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { name },
  spec: { selector: { matchLabels: { app: name } }, template: template(name, image, podState) },
});

export const web = (image, podState = undefined) => workload('Deployment', 'web', image, podState);

export const job = (name, image, { podState, annotations, ...spec } = {}) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name, annotations },
  spec: {
    backoffLimit: 0,
    template: template(name, image, podState, { restartPolicy: 'Never' }),
    ...spec,
  },
});

export const hook = (name, events, weight = 0) =>
  job(name, 'hook', {
    annotations: { 'helm.sh/hook': events, 'helm.sh/hook-weight': String(weight) },
  });

export const namespace = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

export const claim = (name, annotations = undefined) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name, annotations },
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
});

export const Claim = {
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  plural: 'persistentvolumeclaims',
  namespaced: true,
};

/** A kind whose plural no rule would guess. */
export const Cactus = {
  apiVersion: 'example.com/v1',
  kind: 'Cactus',
  plural: 'cacti',
  namespaced: true,
};
export const cactusCrds = [smallCrd(Cactus)];

export const oneAtATime = (settings = {}) => ({
  type: 'Progressive',
  progressive: { maxConcurrency: 1, ...settings },
});
