// All that a screen shows is chosen by its address, so that any view can be shared as a link.
import { useLayoutEffect, useState } from 'preact/hooks';
import { SCREENS, type Screen } from './api.ts';
import { objectWord, type Named } from './words.ts';

export type Query = Readonly<Record<string, string | undefined>>;

export interface Place {
  readonly screen: Screen;
  readonly query: Query;
}

const WRITE_AFTER_MS = 150;
const followers = new Set<(place: Place) => void>();

function placeOf({ pathname, search }: Pick<URL, 'pathname' | 'search'>): Place {
  return {
    screen: SCREENS.find((screen) => pathname === `/${screen}`) ?? 'overview',
    query: Object.fromEntries(new URLSearchParams(search)),
  };
}

let current = placeOf(location);
let unwritten: number | undefined;

function enter(place: Place): void {
  window.clearTimeout(unwritten);
  unwritten = undefined;
  current = place;
  for (const follower of followers) follower(place);
}

export function linkTo(screen: Screen, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `/${screen}${given.length > 0 ? `?${new URLSearchParams(given).toString()}` : ''}`;
}

function writeAddress(): void {
  history.replaceState(null, '', linkTo(current.screen, current.query));
}

/** Goes to a link of this view, as a step that Back undoes. */
export function go(href: string): void {
  if (unwritten !== undefined) writeAddress();
  history.pushState(null, '', href);
  enter(placeOf(location));
}

/** Changes the query in place. The address follows later, as browsers limit how often it may change. */
export function amend(changes: Query): void {
  enter({ ...current, query: { ...current.query, ...changes } });
  unwritten = window.setTimeout(writeAddress, WRITE_AFTER_MS);
}

function followLink(event: MouseEvent): void {
  const href = (event.target as Element).closest('a')?.getAttribute('href');
  const opensElsewhere = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!href?.startsWith('/') || opensElsewhere) return;
  event.preventDefault();
  go(href);
}

addEventListener('popstate', () => enter(placeOf(location)));
addEventListener('click', followLink);

export function usePlace(): Place {
  const [place, setPlace] = useState(current);
  useLayoutEffect(() => {
    followers.add(setPlace);
    return () => followers.delete(setPlace);
  }, []);
  return place;
}

/** To the rules of one object. */
export function routesLink(object: Named): string {
  return linkTo('routes', { q: `"${objectWord(object)}"` });
}
