import {
  type Client,
  type DeleteTarget,
  isAlreadyExists,
  keyOf,
  type Kind,
  type KubeObject,
  type Stored,
} from '@keelson/kube';
import {
  action,
  type ActionOptions,
  asError,
  type ContextualValue,
  resolveValue,
  type RuntimeContext,
  type StateKey,
  type Task,
} from '@keelson/tasks';
import { applyObject, type ApplyTarget } from './apply-object.ts';
import { withOwner } from './ownership.ts';
import { tryEach } from './try-each.ts';

type OneOrMany<T> = T | readonly T[];

interface WriteOptions<T extends KubeObject> extends ActionOptions<Stored<T>[]> {
  /** Each is tried, whatever happens to the others. The results are registered if all succeed. */
  readonly objects: ContextualValue<OneOrMany<T>>;
  /** Gets an owner reference on each object. */
  readonly owner?: ContextualValue<Stored>;
  /** Makes that reference the controlling one. */
  readonly controller?: boolean;
}

export interface ApplyOptions<T extends KubeObject>
  extends WriteOptions<NoInfer<T>>, ApplyTarget<T> {
  /** Gets what became of each object, by `keyOf`, even if some fail: for a later step to report. */
  readonly results?: StateKey<ReadonlyMap<string, Stored<NoInfer<T>> | Error>>;
}

export interface CreateOptions<T extends KubeObject> extends WriteOptions<NoInfer<T>> {
  readonly client: Client<NoInfer<T>>;
  readonly kind: Kind<T>;
  /** An object that already exists is then left out of the results. */
  readonly ignoreAlreadyExists?: boolean;
}

export interface DeleteOptions<T extends KubeObject> extends Omit<
  ActionOptions<never>,
  'register'
> {
  readonly client: Client<NoInfer<T>>;
  readonly kind: Kind<T>;
  /** Each is tried, whatever happens to the others, and only if its UID is still the same. */
  readonly objects: ContextualValue<
    OneOrMany<{ readonly metadata: DeleteTarget & { readonly resourceVersion?: string } }>
  >;
  /** Spares an object that has changed since it was read. The task then fails as stale. */
  readonly onlyIfUnchanged?: boolean;
}

/** Writes each object that differs. It takes none that is another's, unless told to adopt it. */
export function applyTask<T extends KubeObject>(name: string, options: ApplyOptions<T>): Task {
  const apply = async (context: RuntimeContext): Promise<Stored<T>[]> => {
    const results = new Map<string, Stored<T> | Error>();
    if (options.results) context.state.set(options.results, results);
    return tryEach(await ownedObjects(options, context), async (object) => {
      try {
        const stored = await applyObject(options, object, context);
        results.set(keyOf(object), stored);
        return stored;
      } catch (error) {
        results.set(keyOf(object), asError(error));
        throw error;
      }
    });
  };
  return action(name, apply, options);
}

export function createTask<T extends KubeObject>(name: string, options: CreateOptions<T>): Task {
  const { client, kind, ignoreAlreadyExists } = options;
  const create = async (context: RuntimeContext): Promise<Stored<T>[]> => {
    const created = await tryEach(await ownedObjects(options, context), async (object) => {
      try {
        return [await client.create(kind, object, context)];
      } catch (error) {
        if (ignoreAlreadyExists && isAlreadyExists(error)) return [];
        throw error;
      }
    });
    return created.flat();
  };
  return action(name, create, options);
}

/** An object that is already gone is a success. */
export function deleteTask<T extends KubeObject>(name: string, options: DeleteOptions<T>): Task {
  const { client, kind } = options;
  const remove = async (context: RuntimeContext): Promise<void> => {
    const objects = listOf(await resolveValue(options.objects, context));
    await tryEach(objects, ({ metadata }) => {
      const guard = options.onlyIfUnchanged && { unchangedSince: metadata.resourceVersion };
      return client.delete(kind, { ...metadata, ...guard }, context);
    });
  };
  return action(name, remove, options);
}

async function ownedObjects<T extends KubeObject>(
  { objects, owner, controller = false }: WriteOptions<T>,
  context: RuntimeContext,
): Promise<readonly T[]> {
  const wanted = listOf(await resolveValue(objects, context));
  if (!owner || wanted.length === 0) return wanted;
  const resolved = await resolveValue(owner, context);
  return wanted.map((object) => withOwner(object, resolved, controller));
}

function listOf<T>(objects: OneOrMany<T>): readonly T[] {
  return Array.isArray(objects) ? (objects as readonly T[]) : [objects as T];
}
