import type { KubeObject } from './object.ts';

/** The client renames the fields that are reserved words, or that hold a dash. */
type WireName<Name> = Name extends `_${infer Word}`
  ? Word
  : Name extends `x_kubernetes_${infer Rest}`
    ? `x-kubernetes-${Dashed<Rest>}`
    : Name;

type Dashed<Name> = Name extends `${infer Head}_${infer Tail}` ? `${Head}-${Dashed<Tail>}` : Name;

/** A model of `@kubernetes/client-node` as it is on the wire: real field names, and times as text. */
export type Wire<Model> = Model extends Date
  ? string
  : Model extends readonly (infer Item)[]
    ? Wire<Item>[]
    : Model extends object
      ? { [Name in keyof Model as WireName<Name>]: Wire<Model[Name]> }
      : Model;

/** An object of a built-in kind, with all of its fields: `BuiltIn<V1Ingress>`. */
export type BuiltIn<Model> = KubeObject & Omit<Wire<Model>, keyof KubeObject>;
