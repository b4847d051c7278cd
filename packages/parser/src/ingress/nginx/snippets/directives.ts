// nginx's syntax: directives of words, each ended by a semicolon or by a block of more directives.
import { quote } from '../../../core/index.ts';
import { Unusable } from '../syntax.ts';

export interface Directive {
  readonly name: string;
  readonly words: readonly string[];
  readonly block?: readonly Directive[];
  /** The tokens of a block of Lua, without white space and comments. Its `block` is empty. */
  readonly lua?: readonly string[];
}

const MAX_DEPTH = 8;

/** As in nginx, `#`, `}` and quotes are special only at the start of a word. */
const TOKEN =
  /\s+|#.*|(?<mark>[;{}])|(?<quoted>"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*')(?=[\s;{)])|(?<bare>(?!["'])(?:\$\{|[^\s;{\\]|\\[^])+)/y;
const ESCAPES: Readonly<Record<string, string>> = { t: '\t', r: '\r', n: '\n' };

/** Lua's comments and strings, in which a brace does not count, then its words and operators, or any one character. */
const LUA_TOKEN =
  /(?:--)?\[(=*)\[[^]*?(?:\]\1\]|$)|--.*|"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?|\w+|\.\.|~=|[^]/y;

class Scanner {
  #offset = 0;

  constructor(private readonly source: string) {}

  /** Reads up to the end of the text, or of the block that has been opened. */
  directives(depth: number): Directive[] {
    if (depth > MAX_DEPTH) throw new Unusable(`it nests more than ${MAX_DEPTH} blocks`);
    const all: Directive[] = [];
    let words: string[] = [];
    while (this.#offset < this.source.length) {
      const found = this.#take(TOKEN);
      if (!found)
        throw new Unusable(`a quote is not closed at ${quote(this.source.slice(this.#offset))}`);
      const { mark, quoted, bare } = found.groups ?? {};
      const word = quoted?.slice(1, -1) ?? bare;
      if (word !== undefined)
        words.push(word.replace(/\\(["'\\trn])/g, (_, char: string) => ESCAPES[char] ?? char));
      if (!mark) continue;
      const [name, ...rest] = words;
      if (mark === '}' && name === undefined && depth > 0) return all;
      if (mark === '}' && name !== undefined) break;
      if (name === undefined) throw new Unusable(`${quote(mark)} follows no directive`);
      all.push({ name, words: rest, ...(mark === '{' && this.#block(name, depth)) });
      words = [];
    }
    if (words[0] !== undefined)
      throw new Unusable(`${quote(words[0])} does not end in a semicolon`);
    if (depth > 0) throw new Unusable('a block is not closed');
    return all;
  }

  #block(name: string, depth: number): Pick<Directive, 'block' | 'lua'> {
    if (!name.endsWith('_by_lua_block')) return { block: this.directives(depth + 1) };
    const lua: string[] = [];
    for (let open = 1; open > 0;) {
      const [token] = this.#take(LUA_TOKEN) ?? [];
      if (token === undefined) throw new Unusable(`the block of ${quote(name)} is not closed`);
      open += Number(token === '{') - Number(token === '}');
      if (open > 0 && !/^(?:[ \t\r\n]|--)/.test(token)) lua.push(token);
    }
    return { block: [], lua };
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#offset;
    const found = pattern.exec(this.source);
    this.#offset += found?.[0].length ?? 0;
    return found;
  }
}

export function readDirectives(source: string): Directive[] {
  return new Scanner(source).directives(0);
}

export function wrongArguments({ name }: Directive): Unusable {
  return new Unusable(`${name} has the wrong arguments`);
}

export function flattened(directives: readonly Directive[]): Directive[] {
  return directives.flatMap((directive) => [directive, ...flattened(directive.block ?? [])]);
}
