export * from './condition.ts';
export * from './object.ts';
export * from './selector.ts';
