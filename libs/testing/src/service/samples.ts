export interface Sample {
  readonly name: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly value: number;
}

const SAMPLE = /^([a-zA-Z_:][\w:]*)(?:\{(.*)\})? (\S+)/gm;
const MATCHER = /(\w+)\s*(?:=~|!~|!=|=)\s*"((?:[^"\\]|\\.)*)"/g;

function labelsOf(text = ''): Record<string, string> {
  return Object.fromEntries([...text.matchAll(MATCHER)].map(([, key = '', v = '']) => [key, v]));
}

/** Reads Prometheus's text format. */
export function samplesOf(text: string): Sample[] {
  return [...text.matchAll(SAMPLE)].map(([, name = '', labels, value]) => ({
    name,
    labels: labelsOf(labels),
    value: Number(value),
  }));
}

/** The series that alert rules select, by name and label names, and that no sample could match. */
export function unservedSeries(rules: readonly { expr: string }[], samples: Sample[]): string[] {
  const selectors = rules.flatMap(({ expr }) => [...expr.matchAll(/([\w:]+)\{(\$scope[^}]*)\}/g)]);
  const unserved = selectors.filter(([, name, matchers]) => {
    const wanted = Object.keys(labelsOf(matchers));
    // Prometheus itself adds `up`.
    return (
      name !== 'up' &&
      !samples.some((sample) => sample.name === name && wanted.every((key) => key in sample.labels))
    );
  });
  return [...new Set(unserved.map(([selector]) => selector))];
}
