// A snippet never reaches a proxy. Directives that set or clear a header are read; no other is.
import { isFramingHeader } from '@holdfast/config';
import { quote } from '../../core/index.ts';
import { httpToken, Unusable, type Syntax } from './syntax.ts';
import { readText, type Text } from './variables.ts';

export interface HeaderEdit {
  /**
   * `input` changes the request before it is authenticated, and `request` after. `hide` drops a
   * backend's header before any is added.
   */
  readonly action: 'input' | 'request' | 'response' | 'add' | 'hide';
  /** In lower case. */
  readonly name: string;
  /** Empty to remove the header. */
  readonly value: Text;
}

const MAX_LENGTH = 16_384;
const MAX_EDITS = 48;

/** As in nginx, `#` and quotes are special only at the start of a word. */
const TOKEN =
  /\s+|#.*|(?<end>;)|(?<quoted>"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*')(?=[\s;])|(?<bare>(?!["'}])(?:\$\{|[^\s;{\\]|\\[^])+)/y;
const ESCAPES: Readonly<Record<string, string>> = { t: '\t', r: '\r', n: '\n' };

function* directives(source: string): Generator<string[]> {
  let words: string[] = [];
  for (let offset = 0; offset < source.length;) {
    TOKEN.lastIndex = offset;
    const found = TOKEN.exec(source);
    if (!found) {
      throw new Unusable(`${quote(words[0] ?? source.slice(offset))} is not a plain directive`);
    }
    offset += found[0].length;
    const { end, quoted, bare } = found.groups ?? {};
    const word = quoted?.slice(1, -1) ?? bare;
    if (word !== undefined)
      words.push(word.replace(/\\(["'\\trn])/g, (_, char: string) => ESCAPES[char] ?? char));
    if (end) {
      yield words;
      words = [];
    }
  }
  if (words[0] !== undefined) throw new Unusable(`${quote(words[0])} does not end in a semicolon`);
}

/** The headers that frame a message or manage its connection are the proxy's own. */
export const headerName: Syntax<string> = {
  expected: 'the name of a header that does not frame the message',
  parse: (text) =>
    isFramingHeader(text) || /^-|\*|^(?:connection|upgrade)$/i.test(text)
      ? undefined
      : httpToken.parse(text)?.toLowerCase(),
};

export function headerEdit(action: HeaderEdit['action'], written: string, value: Text): HeaderEdit {
  const name = headerName.parse(written);
  if (name === undefined) throw new Unusable(`${quote(written)} is not ${headerName.expected}`);
  return { action, name, value };
}

function fromLine(action: HeaderEdit['action'], written: string): HeaderEdit {
  const [name = '', ...value] = written.split(':');
  return headerEdit(action, name.trim(), readText(value.join(':').trim()));
}

function cleared(action: HeaderEdit['action'], written: string): HeaderEdit {
  return headerEdit(action, written.replace(/:\s*$/, ''), []);
}

/** What snippets write to let WebSockets through, which they are anyway. */
const WEBSOCKET =
  /^(?:proxy_http_version 1\.1|proxy_set_header (?:upgrade \$http_upgrade|connection (?:upgrade|\$connection_upgrade)))$/i;

function edits(words: readonly string[]): HeaderEdit[] {
  if (WEBSOCKET.test(words.join(' '))) return [];
  const [directive = '', ...rest] = words;
  const [name = '', value = '', flag = 'always'] = rest;
  const takes = (fits: boolean, result: () => HeaderEdit[]): HeaderEdit[] => {
    if (!fits) throw new Unusable(`${directive} has the wrong arguments`);
    return result();
  };
  const each = (edit: (word: string) => HeaderEdit): HeaderEdit[] =>
    takes(rest.length > 0, () => rest.map(edit));
  switch (directive) {
    case 'more_set_headers':
      return each((word) => fromLine('response', word));
    case 'more_clear_headers':
      return each((word) => cleared('response', word));
    case 'more_set_input_headers':
      return each((word) => fromLine('input', word));
    case 'more_clear_input_headers':
      return each((word) => cleared('input', word));
    case 'proxy_hide_header':
      return takes(rest.length === 1, () => [headerEdit('hide', name, [])]);
    case 'proxy_set_header':
      return takes(rest.length === 2, () => [headerEdit('request', name, readText(value))]);
    case 'add_header':
      return takes([2, 3].includes(rest.length) && flag === 'always', () =>
        value ? [headerEdit('add', name, readText(value))] : [],
      );
    default:
      throw new Unusable(`the directive ${quote(directive)} is not supported`);
  }
}

export const snippet: Syntax<HeaderEdit[]> = {
  expected: 'only directives that set or clear a header',
  parse(text) {
    if (text.length > MAX_LENGTH) throw new Unusable(`it is longer than ${MAX_LENGTH} characters`);
    const all = Array.from(directives(text), edits).flat();
    if (all.length > MAX_EDITS) throw new Unusable(`it changes more than ${MAX_EDITS} headers`);
    return all;
  },
};

export const authSnippet: Syntax<HeaderEdit[]> = {
  expected: 'only proxy_set_header directives',
  parse(text) {
    const all = snippet.parse(text);
    return all?.every(({ action }) => action === 'request') ? all : undefined;
  },
};
