import { ConfigMap, Secret } from '@keelson/api-core';
import { SOURCE_LABEL } from '@keelson/api-keelson';
import { ManifestError } from '@keelson/manifests';
import { loadRelease, type Release } from '@keelson/rollout';
import {
  asError,
  continueProcessing,
  operation,
  type RuntimeContext,
  type Task,
} from '@keelson/tasks';
import { withRevision } from '../decisions/history.ts';
import { strategyOf } from '../decisions/strategy.ts';
import type { Service } from '../service.ts';
import { bundleKey, passKey, releaseKey, rolloutKey } from '../state.ts';
import { sources, sourcesOf } from '../views.ts';
import { stall, writeStatus } from '../write-status.ts';

const MAX_SKIPPED_HOOKS = 100;

/**
 * Reads the manifests when the spec or a source has changed, and makes their revision the current
 * one. A source that is missing, unreadable or empty is reported, and changes no cluster.
 */
export function ensureReleaseIsRead(service: Service): Task {
  return operation('ensureReleaseIsRead', async (context) => {
    const pass = context.state.get(passKey);
    const inputs = await versionsOfInputs(service, context);
    if (pass.memory.release?.inputs !== inputs) {
      try {
        pass.memory.release = { inputs, result: await read(service, context) };
      } catch (error) {
        const message = `A source could not be fetched: ${asError(error).message}`;
        await writeStatus(
          service,
          { state: 'Reconciling', reason: 'SourceUnreadable', message },
          context,
        );
        throw error;
      }
    }
    const release = pass.memory.release.result;
    if (release instanceof ManifestError) return stall(service, release, context);

    const { revision, skippedHooks } = release;
    pass.status = {
      ...withRevision(pass.status, revision, new Date()),
      skippedHooks: skippedHooks.length > 0 ? skippedHooks.slice(0, MAX_SKIPPED_HOOKS) : undefined,
    };
    context.state.set(releaseKey, release);
    context.state.set(rolloutKey, {
      revision,
      goingBack: pass.status.goingBack === true,
      strategy: strategyOf(context.state.get(bundleKey).spec.rolloutStrategy),
    });
    return continueProcessing();
  });
}

async function versionsOfInputs({ hub }: Service, context: RuntimeContext): Promise<string> {
  const bundle = context.state.get(bundleKey);
  const versions = [bundle.metadata.uid, bundle.metadata.generation];
  for (const source of sourcesOf(bundle)) {
    const known = await hub.loader.get(sources[source.kind], source, context);
    versions.push(known?.metadata.resourceVersion);
  }
  return versions.join();
}

async function read({ hub }: Service, context: RuntimeContext): Promise<Release | ManifestError> {
  const { metadata, spec } = context.state.get(bundleKey);
  const getSource = async (kind: string, name: string): Promise<ConfigMap | Secret | undefined> => {
    const ref = { namespace: metadata.namespace, name };
    const source = await (kind === 'Secret'
      ? hub.loader.live.get(Secret, ref, context)
      : hub.loader.live.get(ConfigMap, ref, context));
    // The label is its owner's consent: without it, a bundle's author could ship any Secret nearby.
    return source?.metadata.labels?.[SOURCE_LABEL] === 'true' ? source : undefined;
  };
  try {
    return await loadRelease(spec, getSource, context);
  } catch (error) {
    if (error instanceof ManifestError) return error;
    throw error;
  }
}
