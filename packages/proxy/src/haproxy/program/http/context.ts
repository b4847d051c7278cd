import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '@holdfast/config';
import type { ListedNames } from '../../routing/listed-names.ts';
import type { MapName } from '../../routing/maps.ts';

const bundled = join(import.meta.dirname, 'haproxy');

/** Holds the folders `lua` and `policies`: beside the bundle once built, or else in the source. */
export const LUA_DIR = existsSync(bundled) ? bundled : join(import.meta.dirname, '../..');

export interface RoutingContext {
  readonly settings: Settings;
  readonly names: ListedNames;
  readonly luaDir: string;
  /** The path of a Unix socket, through which Lua hands requests back to HAProxy. */
  readonly relaySocket: string;
  /** The path of the Unix socket on which the helper answers. */
  readonly helperSocket: string;
  mapPath(name: MapName): string;
}

/** Begins a rule that ends the `tcp-request content` rules. Lua gets a request that has no backend by then. */
export const STOP = 'tcp-request content accept';

/** Rules that come before all others of their kind. HAProxy wants the kinds written in order. */
export interface FirstRules {
  /** `tcp-request content` rules. */
  readonly inspect: readonly string[];
  /** `http-request` rules. */
  readonly request: readonly string[];
}

/** In place of a number, in the rules that several ports share. Each port's frontend sets this variable. */
export const PORT_VARIABLE = 'sess.listener_port';
export type ListenerPort = number | typeof PORT_VARIABLE;

export function portSample(port: ListenerPort): string {
  return port === PORT_VARIABLE ? `var(${port})` : `str(${port})`;
}

/** For a log format. */
export function portText(port: ListenerPort): string {
  return port === PORT_VARIABLE ? `%[var(${port})]` : String(port);
}

/** The converter that appends `text` and then the port. */
export function appendPort(text: string, port: ListenerPort): string {
  return `concat(${text}${port === PORT_VARIABLE ? ',' : ''}${port})`;
}

export interface Frontend {
  /** The listeners' port, whichever port is bound for it. */
  readonly port: ListenerPort;
  /** The sample that gives the connection's SNI. Left out for plain HTTP. */
  readonly sni?: string | undefined;
  /** The key of the authority that its `bind` checks client certificates against. */
  readonly authority?: string | undefined;
  readonly first?: FirstRules;
  /** Leaves out the native tier, which saves memory and time at a reload where speed matters little. */
  readonly luaOnly?: boolean;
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
