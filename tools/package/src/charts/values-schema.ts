import { isMapping, type Setting } from './values.ts';

interface Group {
  type: 'object';
  additionalProperties: false;
  properties: Record<string, object>;
}

const closedGroup = (): Group => ({ type: 'object', additionalProperties: false, properties: {} });

/** A values.schema.json in which every group is closed, so that Helm refuses a misspelt key by name. */
export function valuesSchema(settings: readonly Setting[]): object {
  const root = closedGroup();
  for (const setting of settings) {
    let group = root;
    for (const [depth, key] of setting.path.entries()) {
      if (depth === setting.path.length - 1) group.properties[key] = schemaOf(setting);
      else group = (group.properties[key] ??= closedGroup()) as Group;
    }
  }
  // Helm itself adds a key for each dependency, and `global` under a parent chart.
  Object.assign(root.properties, { 'keelson-lib': { type: 'object' }, global: { type: 'object' } });
  return { $schema: 'http://json-schema.org/draft-07/schema#', ...root };
}

function schemaOf(setting: Setting): object {
  const type = setting.refinement.type ?? typeOf(setting.default);
  if (type === undefined) {
    const name = setting.path.join('.');
    throw new Error(`The value ${name} defaults to null. Give its type in a "# @schema" line.`);
  }
  return { description: setting.description, type, ...setting.refinement };
}

function typeOf(value: unknown): string | undefined {
  if (value === null) return undefined;
  if (Array.isArray(value)) return 'array';
  if (isMapping(value)) return 'object';
  return Number.isInteger(value) ? 'integer' : typeof value;
}
