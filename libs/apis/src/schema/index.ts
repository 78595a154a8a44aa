export * from './custom-resource.ts';
export * from './fields.ts';
