import { WorkBundle } from '@keelson/api-keelson';
import type { Manifest } from '@keelson/api-ocm';
import { decodeText, ManifestReader, MAX_BUNDLE_BYTES } from '@keelson/manifests';
import { type InputFile, readInput } from './input-files.ts';
import { unknownField } from './unknown-field.ts';

/** A bundle's sources are larger than what they hold: it is indented, or in base64. */
export const MAX_FILE_BYTES = 2 * MAX_BUNDLE_BYTES;

export interface Section {
  /** As written, with its `---` line. */
  readonly text: string;
  readonly objects: readonly Manifest[];
}

/** A file with a WorkBundle in it, beside its sources and anything else. */
export interface BundleFile {
  readonly sections: readonly Section[];
  readonly bundle: WorkBundle;
  readonly bundleSection: Section;
  readonly lineEnd: '\n' | '\r\n';
}

/** `name` chooses between several bundles. `namespace` is for a bundle that names none. */
export interface Choice {
  readonly name?: string | undefined;
  readonly namespace?: string | undefined;
}

export async function readBundleFile(path: string, choice: Choice): Promise<BundleFile> {
  const file = await readInput(path, MAX_FILE_BYTES);
  const sections = await sectionsOf(file);
  const [chosen, another] = bundlesIn(file.name, sections, choice);
  if (!chosen) throw noBundleIn(file.name, choice);
  if (another) throw new Error(`${file.name} has several WorkBundles: give the name of one`);
  const lineEnd = file.content.includes('\r\n') ? '\r\n' : '\n';
  return { sections, bundle: chosen.bundle, bundleSection: chosen.section, lineEnd };
}

export async function sectionsOf(file: InputFile): Promise<Section[]> {
  const sections: Section[] = [];
  let start = { document: 1, line: 1 };
  const whole = await decodeText(file.name, file.content);
  for (const text of whole.split(/^(?=---(?![^\s#]))/m)) {
    // A reader for each, since the limits are those of the bundle and not of the file around it.
    const found = await new ManifestReader().readFile({ name: file.name, content: text, start });
    sections.push({ text, objects: found.map(({ manifest }) => manifest) });
    const isDocument = found.length > 0 || text.startsWith('---');
    start = {
      document: start.document + Number(isDocument),
      line: start.line + text.split('\n').length - 1,
    };
  }
  return sections;
}

export function bundlesIn(
  file: string,
  sections: readonly Section[],
  { name, namespace }: Choice,
): { bundle: WorkBundle; section: Section }[] {
  return sections.flatMap((section) =>
    section.objects
      .filter(
        ({ kind, metadata }) =>
          kind === WorkBundle.kind && (name ?? metadata.name) === metadata.name,
      )
      .map((object) => ({ section, bundle: checked(object, file, namespace) })),
  );
}

export function noBundleIn(file: string, { name }: Choice): Error {
  return new Error(
    `${file} has no WorkBundle${name ? ` named ${name}` : ''}: make one with keelson bundle`,
  );
}

function checked(object: Manifest, file: string, given: string | undefined): WorkBundle {
  const subject = `${file}: WorkBundle ${object.metadata.name}`;
  const fault = unknownField(WorkBundle, object) ?? WorkBundle.validate(object);
  if (fault) throw new Error(`${subject} is not valid: ${fault}`);
  const { namespace = given } = object.metadata;
  if (namespace === undefined) throw new Error(`${subject} has no namespace: add --namespace`);
  if ((given ?? namespace) !== namespace) {
    throw new Error(
      `${subject} is in the namespace ${namespace}: leave out --namespace, or edit the file`,
    );
  }
  return { ...object, metadata: { ...object.metadata, namespace } } as unknown as WorkBundle;
}
