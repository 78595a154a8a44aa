export * from './internal-request.ts';
export * from './internal-services-config.ts';
export * from './request-phase.ts';
