export * from './cluster.ts';
export * from './placement.ts';
export * from './work.ts';
