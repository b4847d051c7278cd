// A proxy takes a route's entry in one step, and every other namespace's change waits meanwhile. The
// step's cost is the entry's matches times its hosts, so a rule that has many of both is written as
// several entries.
const MATCHES_TIMES_HOSTS = 256;

/** How many hosts an entry may have beside this many matches, or the reverse. */
export function fitInEntry(others: number): number {
  return Math.max(Math.floor(MATCHES_TIMES_HOSTS / others), 1);
}
