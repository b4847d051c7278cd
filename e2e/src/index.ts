export * from './acme.ts';
export * from './backend.ts';
export * from './cluster.ts';
export * from './pods.ts';
export * from './prometheus.ts';
export * from './release.ts';
export * from './run.ts';
export * from './site.ts';
