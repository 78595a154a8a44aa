// An esbuild plugin that keeps, of @kubernetes/client-node, only the KubeConfig class. The rest is
// megabytes of generated clients and sign-in libraries, which libs/kube never reaches but which
// the package imports in a way that no bundler can shake off.
import { createRequire } from 'node:module';

const config = createRequire(import.meta.url).resolve('@kubernetes/client-node/dist/config.js');
const unreached = /^(\.\/gen\/index\.js|node-fetch|openid-client|rfc4648|jsonpath-plus)$/;

export const kubeconfigOnly = {
  name: 'kubeconfig-only',
  setup(build) {
    build.onResolve({ filter: /^@kubernetes\/client-node$/ }, () => ({ path: config }));
    build.onResolve({ filter: unreached }, ({ importer }) =>
      /@kubernetes.client-node/.test(importer) ? { path: 'empty', namespace: 'unreached' } : null,
    );
    build.onLoad({ filter: /./, namespace: 'unreached' }, () => ({
      contents: 'module.exports = {};',
    }));
  },
};
