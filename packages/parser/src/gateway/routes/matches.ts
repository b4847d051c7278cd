// A match that cannot be read is reported and replaced by a wider one. Its rule is then closed, so
// the requests that it was meant for get an error instead of a broader route.
import {
  lineText,
  literalStart,
  normalisePath,
  type Match,
  type PathMatch,
  type ValueMatch,
} from '@holdfast/config';
import type { GrpcMatch, HttpMatch } from '../api.ts';
import type { Field } from '../field.ts';
import { regexFault } from '../../core/regex.ts';

const EVERY_PATH: PathMatch = { type: 'prefix', value: '/' };
const ANY_SEGMENT = '[^/]+';

const whole = (regex: string): string => `^(?:${regex})$`;
const escaped = (text: string): string => text.replace(/\W/g, '\\$&');

function isUsableRegex(source: string, field: Field): boolean {
  const why = regexFault(source);
  if (why === undefined) return true;
  field.refuse(
    `the regular expression cannot be used: ${why}`,
    'Keep to the syntax that PCRE2 and JavaScript share, without flags, look-behind, back-references or large repeats.',
  );
  return false;
}

function isKnownType(type: string, field: Field, ...others: string[]): boolean {
  const known = ['Exact', ...others, 'RegularExpression'];
  if (known.includes(type)) return true;
  field.at('type').refuse(`${type} is not a known match type`, `Use ${known.join(' or ')}.`);
  return false;
}

function pathsBeginningLike(regex: string): PathMatch {
  const start = normalisePath(literalStart(regex));
  return start?.startsWith('/') && start !== '/'
    ? { type: 'begins', value: start }
    : { type: 'fallback' };
}

function pathMatch(
  { type = 'PathPrefix', value = '/' }: HttpMatch['path'] = {},
  field: Field,
): PathMatch {
  if (!isKnownType(type, field, 'PathPrefix')) return pathsBeginningLike(value);
  if (type === 'RegularExpression') {
    return isUsableRegex(value, field.at('value'))
      ? { type: 'regex', value: whole(value) }
      : pathsBeginningLike(value);
  }
  const path = normalisePath(value);
  if (path === undefined) {
    field
      .at('value')
      .refuse('no request can have this path', 'Write an absolute, percent-encoded path.');
    return { type: 'fallback' };
  }
  return type === 'Exact'
    ? { type: 'exact', value: path }
    : { type: 'prefix', value: path.replace(/\/+$/, '') || '/' };
}

type ValueSpec = NonNullable<HttpMatch['headers']>[number];

function valueMatch({ name, type = 'Exact', value }: ValueSpec, field: Field): ValueMatch {
  const anyValue: ValueMatch = { name, type: 'regex', value: '' };
  if (!isKnownType(type, field)) return anyValue;
  if (type === 'RegularExpression') {
    return isUsableRegex(value, field.at('value'))
      ? { ...anyValue, value: whole(value) }
      : anyValue;
  }
  if (lineText.validate(value)) return { name, type: 'exact', value };
  field.at('value').refuse('the value has a control character', 'Remove it.');
  return anyValue;
}

/** Of several entries with one name, the specification heeds only the first. */
function valueMatches(specs: readonly ValueSpec[], field: Field): ValueMatch[] | undefined {
  const matches = specs.flatMap((spec, index) =>
    specs.findIndex(({ name }) => name === spec.name) === index
      ? [valueMatch(spec, field.at(index))]
      : [],
  );
  return matches.length > 0 ? matches : undefined;
}

function headerMatches(specs: readonly ValueSpec[] = [], field: Field): ValueMatch[] | undefined {
  const lowered = specs.map((spec) => ({ ...spec, name: spec.name.toLowerCase() }));
  return valueMatches(lowered, field.at('headers'));
}

export function httpMatch(spec: HttpMatch, field: Field): Match {
  return {
    path: pathMatch(spec.path, field.at('path')),
    method: spec.method,
    headers: headerMatches(spec.headers, field),
    query: valueMatches(spec.queryParams ?? [], field.at('queryParams')),
  };
}

/**
 * A regex for one segment, made to run in the middle of a path. A `^` that nothing comes before is
 * dropped, and any other could never match. `end` takes the place of each `$`.
 */
function forSegment(regex: string, end: string): string {
  const beginsAtStart = [true];
  let isAtStart = true;
  return regex.replace(/\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?[:=!])?|./g, (token) => {
    if (token === '^') return isAtStart ? '' : token;
    if (token.startsWith('(')) beginsAtStart.push(isAtStart);
    else isAtStart = token === '|' && beginsAtStart.at(-1) === true;
    if (token === ')') beginsAtStart.pop();
    return token === '$' ? end : token;
  });
}

/** A gRPC call is a request for `/service/method`. */
function methodPath(
  { type = 'Exact', service, method }: GrpcMatch['method'] = {},
  field: Field,
): PathMatch {
  if (!isKnownType(type, field)) return pathsBeginningLike(`/${service ?? ''}`);
  if (type === 'Exact') {
    const name = service?.replace(/^\./, '');
    if (!method) return name ? { type: 'prefix', value: `/${name}` } : EVERY_PATH;
    return name
      ? { type: 'exact', value: `/${name}/${method}` }
      : { type: 'regex', value: whole(`/${ANY_SEGMENT}/${escaped(method)}`) };
  }
  const segments = Object.entries({ service, method }).map(([part, regex]) => {
    if (!regex) return ANY_SEGMENT;
    // Each part is matched whole anyway, so it needs no `$` at its very end.
    const bare = forSegment(regex.replace(/(?<!\\)\$$/, ''), part === 'service' ? '(?=/)' : '$');
    return isUsableRegex(bare, field.at(part)) ? `(?:${bare})` : undefined;
  });
  return segments.includes(undefined)
    ? pathsBeginningLike(`/${service?.replace(/^\^/, '') ?? ''}`)
    : { type: 'regex', value: whole(`/${segments.join('/')}`) };
}

export function grpcMatch(spec: GrpcMatch, field: Field): Match {
  return {
    path: methodPath(spec.method, field.at('method')),
    headers: headerMatches(spec.headers, field),
  };
}
