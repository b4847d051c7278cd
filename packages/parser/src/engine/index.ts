export { derive } from './derive.ts';
export type { Collection } from './engine.ts';
export { index, type Index } from './indexes.ts';
export { memo } from './memo.ts';
export type { Reader } from './reader.ts';
export { Hold } from './table.ts';
