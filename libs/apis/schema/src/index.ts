export * from './custom-resource.ts';
export * from './duration.ts';
export * from './fields.ts';
