import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '@holdfast/config';
import type { MapName } from './maps.ts';

const bundled = join(import.meta.dirname, 'lua');

/** Beside the bundle once built, and beside this folder in the source. */
export const LUA_DIR = existsSync(bundled) ? bundled : join(import.meta.dirname, '../lua');

export interface RoutingContext {
  readonly settings: Settings;
  readonly luaDir: string;
  /** The path of a Unix socket, through which Lua hands requests back to HAProxy. */
  readonly relaySocket: string;
  /** The path of the Unix socket on which the agent checks passwords. */
  readonly passwordSocket: string;
  mapPath(name: MapName): string;
}

export interface Frontend {
  /** The listeners' port, whichever port is bound for it. */
  readonly port: number;
  /** The sample that gives the connection's SNI. Left out for plain HTTP. */
  readonly sni?: string | undefined;
  /** The key of the authority that its `bind` checks client certificates against. */
  readonly authority?: string | undefined;
}

/** A path that is safe inside both kinds of HAProxy's quotes. */
export function quotable(path: string): string {
  if (/['"\\\n\r]/.test(path))
    throw new Error(`HAProxy cannot use ${path}: choose a path without quotes or backslashes`);
  return path;
}

/** For a converter inside a single-quoted expression. */
export function mapArgument(context: RoutingContext, name: MapName): string {
  return `"${quotable(context.mapPath(name))}"`;
}
