import type { Role, TopologyNode } from './node.ts';
import type { TopologyView } from './view.ts';

export interface Appearance {
  /** Plain text, one entry a line. */
  readonly lines: readonly string[];
  /** Draws the node in red. */
  readonly marked?: boolean;
}

const SHAPES: Record<Role, string> = { targetable: 'box', policy: 'note', object: 'ellipse' };

/** Some nodes of a view and the edges among them, in Graphviz's DOT language. */
export function toDot<N extends TopologyNode>(
  view: TopologyView<N>,
  nodes: readonly N[] = view.items(),
  describe: (node: N) => Appearance = ({ id }) => ({ lines: [id] }),
): string {
  const drawn = new Set(nodes.map(({ id }) => id));
  const vertices = nodes.map((node) => {
    const { lines, marked } = describe(node);
    // Graphviz reads HTML entities even in a quoted label.
    const label = lines.map((line) => escape(line.replaceAll('&', '&amp;'))).join('\\n');
    const colour = marked ? ', color=red, fontcolor=red' : '';
    return `  "${escape(node.id)}" [label="${label}", shape=${SHAPES[node.role]}${colour}];`;
  });
  const edges = nodes.flatMap((parent) =>
    view
      .children(parent)
      .filter(({ id }) => drawn.has(id))
      .map((child) => {
        const style = parent.role === 'policy' ? ' [style=dashed]' : '';
        return `  "${escape(parent.id)}" -> "${escape(child.id)}"${style};`;
      }),
  );
  return ['digraph topology {', ...vertices, ...edges, '}', ''].join('\n');
}

function escape(text: string): string {
  return text.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, ' ');
}
