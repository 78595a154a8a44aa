import { join } from 'node:path';
import { formatFiles, generateFiles, names, type Tree } from '@nx/devkit';
import { withStep } from './register-step.ts';

const SOURCE = 'apps/internalrequest-controller/src';

/** Writes an operation and its four tests, and lists it in the controller's pipeline. */
export default async function generateOperation(
  tree: Tree,
  { name, after }: { name: string; after: string },
): Promise<void> {
  if (!/^ensure[A-Z][A-Za-z0-9]*$/.test(name)) {
    throw new Error(
      `Name the end state in camel case, such as ensureQuotaIsRespected, not "${name}"`,
    );
  }
  const { fileName } = names(name);
  if (tree.exists(`${SOURCE}/operations/${fileName}.ts`)) {
    throw new Error(`${name} already exists: choose another name`);
  }
  const controller = `${SOURCE}/controller.ts`;
  tree.write(controller, withStep(tree.read(controller, 'utf8') ?? '', { name, fileName, after }));
  const endState = fileName.split('-').slice(1).join(' ');
  const templates = join(tree.root, 'tools/generators/src/templates/operation');
  generateFiles(tree, templates, `${SOURCE}/operations`, { name, fileName, endState });
  await formatFiles(tree);
}
