import type { Action, HostPattern, PathMatch } from '@holdfast/config';
import { objectKey } from '../../translation/index.ts';
import { holderOf } from '../conflicts.ts';
import { isCatchAll, writtenPath, type Ingress } from '../ingresses.ts';
import { annotationField } from './annotations.ts';
import { hostNotOwned } from './guests.ts';
import { effectsOn, wwwCounterpart } from './hosts.ts';
import { isTaken } from './precedence.ts';
import type { Scope } from './scope.ts';
import { bind, readText, type Text } from './variables.ts';

function redirect({ facts }: Scope, status: number, url: Text): Action {
  return { type: 'redirect', status, url: bind(url, facts) };
}

/** In place of the rule's backend, which need not exist then. */
export function ruleRedirect(scope: Scope): Action | undefined {
  const { values, route } = scope;
  const { 'temporal-redirect': temporal, 'permanent-redirect': permanent } = values;
  const target = values['rewrite-target'];
  if (isCatchAll(route)) return undefined;
  if (temporal) return redirect(scope, values['temporal-redirect-code'] ?? 302, temporal);
  if (permanent) return redirect(scope, values['permanent-redirect-code'] ?? 301, permanent);
  return target?.redirects ? redirect(scope, 302, target.text) : undefined;
}

/** A route that only redirects, beside those of the rules. */
export interface SideRoute {
  /** Unique within the Ingress. */
  readonly id: string;
  /** By default the rule's. */
  readonly host?: HostPattern;
  readonly path: PathMatch;
  /** Put before its rank, to come before or after all rules with the same path. */
  readonly order: '!' | '~';
  readonly action: Action;
  /** A backend may read its path as the rule's own, so it is guarded as that is. */
  readonly isOwnPath?: true;
}

const ORIGIN = readText('$scheme://$http_host');

const writtenPlaces = new WeakMap<Ingress, ReadonlySet<string>>();

function hasPath(ingress: Ingress, host: HostPattern, path: string): boolean {
  const places =
    writtenPlaces.get(ingress) ??
    new Set(ingress.routes.map((route) => `${route.host} ${writtenPath(route)}`));
  writtenPlaces.set(ingress, places);
  return places.has(`${host} ${path}`);
}

/** nginx answers `/a` with a redirect if it has a location `/a/`, and none for `/a`. */
function finalSlash(scope: Scope, ingress: Ingress): SideRoute | undefined {
  const { read, fleet, route, adoption, effects } = scope;
  const { host, path } = route;
  if (!adoption || effects.regex || route.flaw || !('value' in path)) return undefined;
  const value = path.value.replace(/\/$/, '');
  if (!value || !writtenPath(route).endsWith('/')) return undefined;
  const types = path.type === 'prefix' ? (['begins'] as const) : (['begins', 'prefix'] as const);
  if (types.some((type) => holderOf(read, fleet.id, { host, path: { type, value } })))
    return undefined;
  // A rule that has lost its path to an older Ingress must not redirect that one's requests.
  if (holderOf(read, fleet.id, route)?.rank !== ingress.rank) return undefined;
  if (hasPath(ingress, host, value) || isTaken(scope.contest, value)) return undefined;
  const action = redirect(scope, 301, [...ORIGIN, `${value}/`, { from: 'search' }]);
  return {
    id: `${route.section}/final-slash`,
    path: { type: 'exact', value },
    order: '~',
    action,
    isOwnPath: true,
  };
}

/** A guest's `app-root` acts only if `/` is its own path. */
function guestMayRedirectRoot(scope: Scope): boolean {
  const { contest, effects, route } = scope;
  const own = hasPath(contest.ingress, route.host, '/');
  if (own && !effects.appRoot && !isTaken(contest, '/')) return true;
  scope.report(hostNotOwned(contest, annotationField('app-root'), 'is ignored'));
  return false;
}

function appRoot(scope: Scope, owner: string): SideRoute | undefined {
  const root = scope.values['app-root'];
  if (!root || root === '/') return undefined;
  if (scope.guest ? !guestMayRedirectRoot(scope) : scope.effects.appRoot?.owner !== owner)
    return undefined;
  const action = redirect(scope, 302, [...ORIGIN, root]);
  return {
    id: `app-root/${scope.route.host}`,
    path: { type: 'exact', value: '/' },
    order: '!',
    action,
  };
}

function fromWww(scope: Scope, owner: string): SideRoute | undefined {
  const { read, fleet, route, values, adoption } = scope;
  const host = values['from-to-www-redirect'] ? wwwCounterpart(route.host) : undefined;
  const target = host && effectsOn(read, fleet.id, host).standsFor;
  if (!target || target.redirectedBy !== owner || target.host !== route.host) return undefined;
  const status = Number(adoption?.globals['http-redirect-code'] ?? 308);
  const action = redirect(scope, status, readText(`$scheme://${route.host}$request_uri`));
  return { id: `www/${host}`, host, path: { type: 'prefix', value: '/' }, order: '~', action };
}

export function sideRoutes(scope: Scope, ingress: Ingress): SideRoute[] {
  if (isCatchAll(scope.route)) return [];
  const owner = objectKey(ingress.source);
  const all = [finalSlash(scope, ingress), appRoot(scope, owner), fromWww(scope, owner)];
  return all.filter((route) => route !== undefined);
}
