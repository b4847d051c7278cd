export type * from './contract.ts';
export * from './fleet-config/deployment.ts';
