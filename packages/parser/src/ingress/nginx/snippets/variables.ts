// The variables that one snippet defines, with `set` and `auth_request_set`.
import { quote } from '../../../core/index.ts';
import { httpToken, Unusable } from '../syntax.ts';
import { readText, VARIABLES, type Text } from '../variables.ts';
import { flattened, wrongArguments, type Directive } from './directives.ts';
import type { Simple } from './statements.ts';

/** Setting one of these tells nginx, or ingress-nginx's Lua, to do something else. */
const RESERVED =
  /^(?:\d|(?:proxy|upstream|http|arg|cookie|pass|ssl|force|auth_path)(?:_|$)|limit_rate$|location_path$|target$)/;

/** A script keeps these up to date as it rewrites. */
const REWRITTEN: Readonly<Record<string, string>> = {
  uri: 'uri',
  document_uri: 'uri',
  args: 'args',
  query_string: 'args',
};

const variable = (name: string): Text => [{ from: 'variable', name }];

function rewritten(name: string): Text | undefined {
  const kept = Object.hasOwn(REWRITTEN, name) && REWRITTEN[name];
  return kept ? variable(kept) : undefined;
}

/** The headers that a proxy replaces before any policy runs. nginx's statements see the client's. */
const SANITISED = /^http_(?:x_forwarded_\w+|forwarded|x_real_ip|x_request_id)$/;

/** Undefined if the first word is no variable that a snippet may define. */
function definedName({ words: [word = ''] }: Directive): string | undefined {
  const [, name] = /^\$(\w{1,64})$/.exec(word.toLowerCase()) ?? [];
  return name && !RESERVED.test(name) && !Object.hasOwn(VARIABLES, name) ? name : undefined;
}

/** `$upstream_http_NAME` and `$upstream_cookie_NAME`, of the auth server's answer. */
function fromAuthServer({ words: [, word = '', ...more] }: Directive): Text | undefined {
  const [, family, name = ''] = /^\$upstream_(http|cookie)_(\w+)$/.exec(word) ?? [];
  if (more.length > 0 || !httpToken.parse(name)) return undefined;
  if (family === 'cookie') return [{ from: 'authCookie', name }];
  return [{ from: 'authHeader', name: name.toLowerCase().replaceAll('_', '-') }];
}

/** What the `auth_request_set` directives of a snippet define. */
export function authVariables(directives: readonly Directive[]): Map<string, Text> {
  const defined = new Map<string, Text>();
  for (const directive of flattened(directives)) {
    const name = definedName(directive);
    const answered = directive.name === 'auth_request_set' && fromAuthServer(directive);
    if (name && answered) defined.set(name, answered);
  }
  return defined;
}

export class Variables {
  /** ingress-nginx defines the first wherever there is an auth server. */
  readonly #defined = new Map<string, Text>([
    ['auth_cookie', [{ from: 'authHeader', name: 'set-cookie' }]],
  ]);
  readonly #rewrites: boolean;
  #followsRegex = false;

  /** In nginx a variable may be used before the directive that defines it. */
  constructor(directives: readonly Directive[]) {
    this.#rewrites = flattened(directives).some(({ name }) => name === 'rewrite');
    for (const directive of flattened(directives)) {
      const name = definedName(directive);
      if (name && directive.name === 'set') this.#defined.set(name, variable(name));
    }
    // nginx runs these after every `set`.
    for (const [name, answered] of authVariables(directives)) this.#defined.set(name, answered);
  }

  readonly inHeaders = (text: string): Text =>
    readText(
      text,
      (name) => (this.#rewrites ? rewritten(name) : undefined) ?? this.#defined.get(name),
    );

  readonly inScript = (text: string): Text =>
    readText(text, (name) => {
      if (/^[1-9]$/.test(name)) return this.#followsRegex ? variable(name) : undefined;
      if (SANITISED.test(name))
        return [{ from: 'sentHeader', name: name.slice('http_'.length).replaceAll('_', '-') }];
      return rewritten(name) ?? this.#defined.get(name);
    });

  /** From here on, `$1` is a group of the snippet's latest regex, and not of the rule's path. */
  afterRegex(): (text: string) => Text {
    this.#followsRegex = true;
    return this.inScript;
  }

  set(directive: Directive): Simple {
    const [word = '', value] = directive.words;
    const name = definedName(directive);
    if (value === undefined || directive.words.length > 2) throw wrongArguments(directive);
    if (!name) throw new Unusable(`${quote(word)} cannot be set`);
    return { do: 'set', name, value: this.inScript(value) };
  }

  /** The name of the auth server's cookie that a variable holds, if it holds one. */
  authCookieIn(name: string): string | undefined {
    const [part] = this.#defined.get(name) ?? [];
    return typeof part === 'object' && 'from' in part && part.from === 'authCookie'
      ? part.name
      : undefined;
  }

  checkAuthRequestSet(directive: Directive): void {
    if (!definedName(directive) || !fromAuthServer(directive))
      throw new Unusable('it is supported only for $upstream_http_NAME and $upstream_cookie_NAME');
  }
}
