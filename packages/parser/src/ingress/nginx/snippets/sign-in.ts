// The URL of `auth-signin`, which may use the variables that snippets take from the auth server.
import { Unusable, type Syntax } from '../syntax.ts';
import { location, readLocation, type Text } from '../variables.ts';
import { readDirectives } from './directives.ts';
import { MAX_SNIPPET_LENGTH } from './snippet.ts';
import { authVariables } from './variables.ts';

const ROUTE_SNIPPETS = ['configuration-snippet', 'location-snippet'];

/** nginx knows the variables that these define, but never gives them a value. */
const AUTH_SNIPPETS = ['auth-snippet', 'global-auth-snippet'];

/** A snippet that cannot be read defines nothing, and is reported under its own key. */
function variablesOf(snippet = ''): Map<string, Text> | undefined {
  try {
    return snippet.length > MAX_SNIPPET_LENGTH ? undefined : authVariables(readDirectives(snippet));
  } catch (error) {
    if (error instanceof Unusable) return undefined;
    throw error;
  }
}

export const signInLocation: Syntax<Text> = {
  expected: location.expected,
  parse(written, siblings) {
    const definedBy = (keys: readonly string[]): [string, Text][] =>
      keys.flatMap((key) => [...(variablesOf(siblings?.get(key)) ?? [])]);
    const defined = new Map<string, Text>([
      ...definedBy(AUTH_SNIPPETS).map(([name]): [string, Text] => [name, []]),
      ...definedBy(ROUTE_SNIPPETS),
    ]);
    return readLocation(written, (name) => defined.get(name));
  },
};
