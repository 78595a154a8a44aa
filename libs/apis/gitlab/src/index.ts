export * from './gitlab.ts';
export * from './vocabulary.ts';
