const RESERVED = /(?<!^)[^-\w.~%]/g;
/** Some backends read a backslash as a slash, and Java's drop a segment's `;parameters`. */
const LIKE_A_SLASH = ['\\', '%5C', ';'];
const MAX_STARTS = 128;
const MAX_LENGTH = 1024;

function withChildren(text: string, hasChildren: boolean): string {
  return (hasChildren && !text.endsWith('/') ? `${text}/` : text).slice(0, MAX_LENGTH);
}

/**
 * Many backends decode a path wholly, and so read `/admin%2Fusers` as `/admin/users`. Proxies leave
 * such spellings alone, and a broader route would take the request past the protections of `/admin`.
 * Every path that parts from `text` in such a way begins with one of these, and is to be refused.
 * `hasChildren` says that the rule also takes what lies below its text.
 */
export function encodedStarts(text: string, hasChildren: boolean): string[] {
  const whole = withChildren(text, hasChildren);
  return [...whole.matchAll(RESERVED)]
    .slice(0, MAX_STARTS)
    .map(
      ({ 0: character, index }) =>
        `${whole.slice(0, index)}%${character.charCodeAt(0).toString(16).toUpperCase()}`,
    );
}

/**
 * Those, and the paths that part from `text` at something like a slash, as `/admin;x` and `/\admin` do.
 * An annotation does without these, as it did in ingress-nginx, since they are seven times as many.
 */
export function lookalikeStarts(text: string, hasChildren: boolean): string[] {
  const whole = withChildren(text, hasChildren);
  const edges = [...whole.matchAll(/(?<=[^/])(?=\/|$)|(?<=\/)(?=.)/g)];
  const parted = edges.flatMap(({ index }) =>
    LIKE_A_SLASH.map((one) => whole.slice(0, index) + one),
  );
  return [...encodedStarts(text, hasChildren), ...parted].slice(0, MAX_STARTS);
}
