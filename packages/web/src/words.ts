import type { Rates, RouteSummary } from './api.ts';

export const UNKNOWN = '–';

export function number(amount: number): string {
  return amount.toLocaleString('en');
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}

/** The first few of what may be thousands. */
export function some(names: readonly string[], most = 3): string {
  const others = names.length - most;
  return names.slice(0, most).join(', ') + (others > 0 ? ` and ${number(others)} more` : '');
}

export function figure(amount: number): string {
  if (amount >= 10_000) return `${Number((amount / 1000).toPrecision(3))}k`;
  return amount >= 100
    ? number(Math.round(amount))
    : String(Number(amount.toFixed(amount < 1 ? 2 : 1)));
}

export function duration(ms: number | null | undefined): string {
  if (ms === null || ms === undefined) return UNKNOWN;
  if (ms < 1000) return `${figure(ms)} ms`;
  if (ms < 60_000) return `${figure(ms / 1000)} s`;
  return ms < 3_600_000 ? `${figure(ms / 60_000)} min` : `${figure(ms / 3_600_000)} h`;
}

export function percent(fraction: number): string {
  return `${figure(100 * fraction)}%`;
}

export function errorShare({ requests, serverErrors }: Rates): number {
  return requests > 0 ? serverErrors / requests : 0;
}

export function clockTime(atMs: number): string {
  return new Date(atMs).toLocaleTimeString('en-GB');
}

export function since(atMs: number): string {
  const seconds = Math.max(0, Math.round((Date.now() - atMs) / 1000));
  const age = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  return `${clockTime(atMs)} (${age} ago)`;
}

/** What the proxy does in place of asking a backend. Empty for a rule that has one to ask. */
export function ownAnswer({ closed, action, status }: RouteSummary): string {
  if (closed) return status === undefined ? 'Closed' : `Closed · ${status}`;
  if (status === undefined) return '';
  return `${action === 'redirect' ? 'Redirects' : 'Answers'} ${status}`;
}

export interface Named {
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
}

export function qualifiedName({ namespace, name }: Named): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function describeObject(object: Named): string {
  return `${object.kind} ${qualifiedName(object)}`;
}

/** One word that only this object has, where a Service may share its name. */
export function objectWord(object: Named): string {
  return `${object.kind}/${qualifiedName(object)}`;
}
