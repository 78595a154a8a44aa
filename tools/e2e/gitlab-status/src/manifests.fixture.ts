// Workloads shaped like those of GitLab's chart, down to the labels and container names.

function template(labels, container, version, extra = {}) {
  const image = `registry.example.com:5000/${container}:v${version}`;
  return { metadata: { labels }, spec: { containers: [{ name: container, image, ...extra }] } };
}

function workload(kind, app, options = {}) {
  const { release = 'gitlab', name = `${release}-${app}`, version = '18.9.1', container } = options;
  const labels = options.labels ?? { app, release, ...options.moreLabels };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, labels: options.ownLabels ?? labels },
    spec: {
      replicas: options.replicas ?? 1,
      selector: { matchLabels: labels },
      template: template(labels, app, version, container),
      ...options.spec,
    },
  };
}

export const deployment = (app, options?) => workload('Deployment', app, options);

export const statefulSet = (app, options = {}) =>
  workload('StatefulSet', app, { ...options, spec: { podManagementPolicy: 'Parallel' } });

function rails(app, options) {
  const manifest = deployment(app, options);
  const { spec } = manifest.spec.template;
  const env = options.bypass ? [{ name: 'BYPASS_SCHEMA_VERSION', value: 'true' }] : undefined;
  spec.initContainers = [{ name: 'dependencies', image: spec.containers[0].image, env }];
  return manifest;
}

export const webservice = (options = {}) =>
  rails('webservice', {
    ...options,
    container: { ports: [{ name: 'http-webservice', containerPort: 18080 }] },
  });

export const sidekiq = (options = {}) => rails('sidekiq', options);

export function migrations({
  release = 'gitlab',
  suffix = 'first',
  version = '18.9.1',
  app = 'migrations',
} = {}) {
  const labels = { app, release };
  const env = suffix.endsWith('pre')
    ? [{ name: 'SKIP_POST_DEPLOYMENT_MIGRATIONS', value: 'true' }]
    : [];
  const { metadata, spec } = template(labels, app, version, { env });
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: `${release}-${app}-${suffix}`, labels },
    spec: { template: { metadata, spec: { ...spec, restartPolicy: 'OnFailure' } } },
  };
}

export const bitnamiLabels = (app, role) => ({
  'app.kubernetes.io/name': app,
  'app.kubernetes.io/instance': 'gitlab',
  'app.kubernetes.io/component': role,
});

/** The smallest release: the database and Redis are external. */
export const release = (options = {}) => [
  migrations(options),
  webservice(options),
  sidekiq(options),
  statefulSet('gitaly', options),
];

export const gitlab = (spec = {}, name = 'gitlab') => ({
  apiVersion: 'gitlab.com/v2beta1',
  kind: 'GitLab',
  metadata: { name },
  spec,
});
