const RESERVED = /(?<!^)[^-\w.~%]/g;
const MAX_STARTS = 128;
const MAX_LENGTH = 1024;

/**
 * Many backends decode a path wholly, and so read `/admin%2Fusers` as `/admin/users`. Proxies leave
 * such escapes alone, and a broader route would take the request past the protections of `/admin`.
 * Every path that parts from `text` at such an escape begins with one of these, and is to be refused.
 * `hasChildren` says that the rule also takes what lies below its text.
 */
export function encodedStarts(text: string, hasChildren: boolean): string[] {
  const whole = hasChildren && !text.endsWith('/') ? `${text}/` : text;
  return [...whole.slice(0, MAX_LENGTH).matchAll(RESERVED)]
    .slice(0, MAX_STARTS)
    .map(
      ({ 0: character, index }) =>
        `${whole.slice(0, index)}%${character.charCodeAt(0).toString(16).toUpperCase()}`,
    );
}
