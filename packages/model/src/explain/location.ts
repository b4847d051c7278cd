// The Location header of a redirect, as actions.lua and https_redirect.lua write it.
import type { Action, PathChange, Policies } from '@holdfast/config';
import { DEFAULT_PORTS, type Arrival } from './forwarded.ts';

export interface Target {
  /** Normalised. */
  readonly path: string;
  /** With its question mark, or empty. */
  readonly search: string;
}

const withoutPort = (host: string): string => host.replace(/:\d*$/, '');
const withoutFinalSlashes = (path: string): string => path.replace(/\/+$/, '');

/** A prefix is only ever replaced in a rule that has matched it. */
function changedPath(path: string, change: PathChange | undefined): string {
  if (change?.type !== 'prefix') return change?.value ?? path;
  const rest = path.slice(withoutFinalSlashes(change.prefix).length);
  return rest === '' ? change.value || '/' : withoutFinalSlashes(change.value) + rest;
}

/** Undefined for a URL from a template, which may hold what only a real request has. */
export function redirectLocation(
  action: Extract<Action, { type: 'redirect' }>,
  arrival: Arrival,
  { path, search }: Target,
): string | undefined {
  if (action.url) return undefined;
  const { scheme = arrival.scheme, host = withoutPort(arrival.host) } = action;
  const port = action.port ?? (action.scheme ? DEFAULT_PORTS[scheme] : arrival.port);
  const authority = port === DEFAULT_PORTS[scheme] ? host : `${host}:${port}`;
  return `${scheme}://${authority}${changedPath(path, action.path)}${search}`;
}

export function httpsLocation(
  { dropFinalSlash }: NonNullable<Policies['httpsRedirect']>,
  arrival: Arrival,
  { path, search }: Target,
): string {
  const host = withoutPort(arrival.host).toLowerCase().replace(/\.$/, '');
  const kept = dropFinalSlash && search === '' ? path.replace(/(?<=.)\/$/, '') : path;
  return `https://${host}${kept}${search}`;
}
