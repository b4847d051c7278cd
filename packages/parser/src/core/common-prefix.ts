import type { PathMatch } from '@holdfast/config';

/** The leading segments that every request for a path has, even if the path is read as a regex. */
function certainSegments(path: PathMatch): string[] {
  if (path.type === 'fallback' || path.type === 'regex') return [];
  const segments = path.value.split('/').slice(1, path.type === 'begins' ? -1 : undefined);
  const doubtful = segments.findIndex((segment) => !/^[-\w~]+$/.test(segment));
  return doubtful < 0 ? segments : segments.slice(0, doubtful);
}

/** The longest prefix that takes every request of these paths. An object that is too large is closed there. */
export function commonPrefix(paths: readonly PathMatch[]): { type: 'prefix'; value: string } {
  let common: string[] | undefined;
  for (const path of paths) {
    const segments = certainSegments(path);
    const parting = common?.findIndex((segment, at) => segment !== segments[at]) ?? -1;
    common = parting < 0 ? (common ?? segments) : segments.slice(0, parting);
    if (common.length === 0) break;
  }
  return { type: 'prefix', value: `/${common?.join('/') ?? ''}` };
}
