export * from './controllers.ts';
export * from './pod.ts';
