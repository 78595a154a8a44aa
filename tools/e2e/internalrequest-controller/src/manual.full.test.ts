import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { startSandbox } from '@keelson/sandbox';
import { startTekton, tektonCrds } from '@keelson/sandbox/stand-ins/tekton';
import { run } from '@keelson/servers';
import { expect, it } from 'vitest';
import { bundle, chart, SERVICE_NAMESPACE } from './world.fixture.ts';

it("the manual's install steps lead from two empty clusters to a result", async ({
  onTestFinished,
}) => {
  const sandbox = await startSandbox({ clusters: { hub: {}, private: { crds: [tektonCrds] } } });
  onTestFinished(() => sandbox.stop());
  await startTekton(sandbox.clusters.private);

  const cwd = join(sandbox.directory, 'checkout');
  mkdirSync(cwd);
  for (const folder of ['docs', 'helm']) symlinkSync(resolve(folder), join(cwd, folder));
  const PATH = sandbox.servers.programs.binDirectory + delimiter + process.env.PATH;
  const env = { PATH, KUBECONFIG: sandbox.kubeconfig };
  const manual = readFileSync('docs/internalrequest-controller.md', 'utf8');
  const steps = [...manual.matchAll(/```sh\n([^]*?)```/g)].map(([, text]) =>
    text.replace(/^ {3}/gm, ''),
  );
  const follow = (step) => run('sh', ['-ec', step], { cwd, env });
  expect(steps).toHaveLength(4);

  for (const step of steps.slice(0, 3)) await follow(step);
  // There is no kubelet, so the sandbox runs the Deployment.
  const values = { remoteKubeconfig: { secretName: 'hub' } };
  await sandbox.clusters.private.install({ chart, bundle, namespace: SERVICE_NAMESPACE, values });
  expect(await follow(steps[3])).toContain('{"result":"Success"}');
});
