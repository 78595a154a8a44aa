export { toDot, type Appearance } from './dot.ts';
export { link, type Link } from './link.ts';
export { locator, type Role, type TopologyNode } from './node.ts';
export { Topology } from './topology.ts';
