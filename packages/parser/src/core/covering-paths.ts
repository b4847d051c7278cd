// Where an object that is too large is closed. Its requests should not reach a broader route, and
// its neighbours should keep theirs. So its paths stay as they are where there is room, and only
// the most crowded are merged:
//
//   /api/admin, /p1 … /p6000   become   /api/admin, and all that begins with /p1, /p2 … /p9
import type { PathMatch } from '@holdfast/config';
import { plainStart } from './regex.ts';

/** For each host, where there is room for so many. */
export const MOST_COVERING_PATHS = 32;
const LONGEST_START = 128;

/** A path, and the text that all its requests begin with. */
interface Member {
  readonly path: PathMatch;
  readonly start: string;
}

function beginning(text: string): PathMatch {
  return text.length > 1 ? { type: 'begins', value: text } : { type: 'prefix', value: '/' };
}

/** An Ingress's path may be meant as a regex. A dot that does not repeat is taken for a dot. */
function memberOf(path: PathMatch): Member {
  if (path.type === 'fallback') return { path, start: '/' };
  const written =
    path.type === 'regex' ? path.value.replace(/^\^\(\?:(.*)\)\$$/, '$1') : path.value;
  const start = plainStart(written.replace(/(?<!\\)\.(?![*+?{])/g, '\\.'));
  const isKept = path.type === 'regex' || start === written;
  return { path: isKept ? path : beginning(start), start: start.slice(0, LONGEST_START) };
}

function commonStart(group: readonly Member[]): string {
  let text = group[0]?.start ?? '';
  for (const { start } of group) while (!start.startsWith(text)) text = text.slice(0, -1);
  return text;
}

/** By the first character in which they differ. Those that have none each stand alone. */
function split(group: readonly Member[]): Member[][] {
  const { length } = commonStart(group);
  const parts = new Map<unknown, Member[]>();
  for (const member of group) {
    const key = member.start[length] ?? member;
    if (!parts.get(key)?.push(member)) parts.set(key, [member]);
  }
  return [...parts.values()];
}

/** At most `most` paths that take every request of these. */
export function coveringPaths(paths: readonly PathMatch[], most: number): PathMatch[] {
  const members = new Map(paths.map(memberOf).map((one) => [JSON.stringify(one.path), one]));
  const waiting = members.size > 0 ? [[...members.values()]] : [];
  const covers: PathMatch[] = [];
  // The smallest group first, since it takes the least room to keep its paths as they are.
  for (let group; (group = waiting.sort((a, b) => a.length - b.length).shift());) {
    const parts = split(group);
    if (group.length === 1) covers.push(...group.map(({ path }) => path));
    else if (covers.length + waiting.length + parts.length <= most) waiting.push(...parts);
    else covers.push(beginning(commonStart(group)));
  }
  return covers;
}
