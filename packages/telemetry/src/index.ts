export * from './describe-error.ts';
export * from './health-server.ts';
export * from './heap.ts';
export * from './http-server.ts';
export * from './logger.ts';
export * from './registry.ts';
export * from './strangers.ts';
