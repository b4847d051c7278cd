// The directives of nginx's rewrite module, and the heads of `if` and `location`.
import { MAX_ANSWER_BYTES, type ScriptLocation, type Statement } from '@holdfast/config';
import { quote } from '../../../core/index.ts';
import { line, regex, Unusable } from '../syntax.ts';
import { ABSOLUTE_URL, type Text, type Unbound } from '../variables.ts';
import { wrongArguments, type Directive } from './directives.ts';

type If = Extract<Statement, { do: 'if' }>;
export type Simple = Unbound<If['statements'][number]>;
type Search = NonNullable<If['condition']['search']>;
type Read = (text: string) => Text;

const REDIRECTS = [301, 302, 303, 307, 308];
const FLAGS = { last: 'last', break: 'break', redirect: 302, permanent: 301 } as const;

function search(written: string, ignoreCase = false): Search {
  if (!regex.parse(written)) throw new Unusable('a regex is empty');
  const source = written.replace(/^\(\?i\)/, '');
  return { regex: source, ignoreCase: ignoreCase || source !== written };
}

/** Unlike other text, a body may have several lines. */
function body(text: string, read: Read): Text {
  if (Buffer.byteLength(text) > MAX_ANSWER_BYTES / 2)
    throw new Unusable(`the text of a return is longer than ${MAX_ANSWER_BYTES / 2} bytes`);
  const parts = text
    .split(/([\r\n]+)/)
    .flatMap((piece, at) => (at % 2 === 0 ? read(piece) : [piece]));
  return parts.reduce<Text[number][]>((joined, part) => {
    const last = joined.at(-1);
    if (typeof part === 'string' && typeof last === 'string')
      joined[joined.length - 1] = last + part;
    else joined.push(part);
    return joined;
  }, []);
}

export function returnStatement(directive: Directive, read: Read, contentType: string): Simple {
  const [first = '', text, ...more] = directive.words;
  if (ABSOLUTE_URL.test(first) && text === undefined)
    return { do: 'redirect', status: 302, to: read(first) };
  if (!/^[2-5]\d\d$/.test(first) || more.length > 0) throw wrongArguments(directive);
  const status = Number(first);
  if (text === undefined || status === 204 || status === 304) return { do: 'answer', status };
  if (REDIRECTS.includes(status)) return { do: 'redirect', status, to: read(text) };
  return { do: 'answer', status, body: body(text, read), contentType };
}

export function rewriteStatement(directive: Directive, read: Read): Simple {
  const [pattern = '', target = '', flag, ...more] = directive.words;
  const known = flag === undefined || Object.hasOwn(FLAGS, flag);
  if (!target || !known || more.length > 0) throw wrongArguments(directive);
  const then = flag === undefined ? 'next' : FLAGS[flag as keyof typeof FLAGS];
  return {
    do: 'rewrite',
    search: search(pattern),
    to: read(target.replace(/\?$/, '')),
    keepsQuery: !target.endsWith('?'),
    then: ABSOLUTE_URL.test(target) && then !== 301 ? 302 : then,
  };
}

/** The words of `if ($host = a.test)`. */
export function conditionOf(directive: Directive, read: Read): Unbound<If['condition']> {
  const words = [...directive.words];
  const [first = '', last = ''] = [words[0], words.at(-1)];
  if (!first.startsWith('(') || !last.endsWith(')')) throw wrongArguments(directive);
  words.splice(-1, 1, ...(last === ')' ? [] : [last.slice(0, -1)]));
  words.splice(0, 1, ...(first === '(' ? [] : [words[0]?.slice(1) ?? '']));
  const [variable = '', operator, operand = ''] = words;
  const isComparison = words.length === 3 && /^!?(?:=|~\*?)$/.test(operator ?? '');
  if (!/^\$\w+$/.test(variable) || (words.length !== 1 && !isComparison))
    throw new Unusable(`the condition ${quote(words.join(' '))} is not supported`);
  const common = { value: read(variable), negated: operator?.startsWith('!') ?? false };
  if (operator === undefined) return common;
  if (operator.endsWith('=')) return { ...common, equals: read(operand) };
  return { ...common, search: search(operand, operator.endsWith('*')) };
}

/** The words of `location = /path`. nginx needs no space after the modifier. */
export function locationMatch(directive: Directive): ScriptLocation['match'] {
  const { words } = directive;
  const [, joined = '', rest = ''] = /^(=|~\*?)?([^]*)$/.exec(words[0] ?? '') ?? [];
  const [modifier = '', path = ''] = words.length === 1 ? [joined, rest] : words;
  if (words.length > 2 || line.parse(path) === undefined) throw wrongArguments(directive);
  if (modifier === '~' || modifier === '~*') return search(path, modifier === '~*');
  const type =
    modifier === '' ? 'prefix' : modifier === '=' ? 'exact' : modifier === '^~' && 'finalPrefix';
  if (!type || !path) throw wrongArguments(directive);
  return { type, path };
}

const TYPES: Readonly<Record<string, string>> = {
  txt: 'text/plain',
  json: 'application/json',
  xml: 'text/xml',
  js: 'application/javascript',
  css: 'text/css',
};

/** nginx types the text of a `return` by the extension of the path, and else by `default_type`. */
export function typeByExtension(match: ScriptLocation['match']): string | undefined {
  const [, extension = ''] = /\.(\w+)\$?$/.exec('path' in match ? match.path : match.regex) ?? [];
  return Object.hasOwn(TYPES, extension) ? TYPES[extension] : undefined;
}
