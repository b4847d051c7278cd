// The snippet that shapes the auth subrequest. Of its directives, only those for headers are applied.
import { quote } from '../../../core/index.ts';
import type { HeaderEdit } from '../header-edits.ts';
import { Unusable, type Syntax } from '../syntax.ts';
import { addressesOf } from './addresses.ts';
import { readDirectives } from './directives.ts';
import { actionOf } from './headers.ts';
import { routeSnippet } from './snippet.ts';
import { isAlreadySo } from './tuning.ts';

export interface AuthSnippet {
  readonly edits: readonly HeaderEdit[];
  /** The names of the directives that it is served without. */
  readonly skipped: readonly string[];
}

function skippedIn(text: string): string[] {
  const names = readDirectives(text)
    .filter((directive) => actionOf(directive) !== 'request' && !isAlreadySo(directive))
    .map(({ name }) => name);
  // In the subrequest's own block, auth_request_set has no effect in nginx either.
  return [...new Set(names)].filter((name) => name !== 'auth_request_set');
}

export const authSnippet: Syntax<AuthSnippet> = {
  expected: 'only proxy_set_header directives',
  parse(text) {
    // The subrequest goes by proxy_pass whatever the backend's protocol, so no siblings are given.
    const { edits = [], block, addresses, notes = [] } = routeSnippet.parse(text) ?? {};
    const left = notes.filter(
      ({ directive, closes }) => closes ?? directive === 'proxy_set_header',
    );
    if (left.length > 0)
      throw new Unusable(
        left.map(({ directive, detail }) => `${quote(directive)}: ${detail}`).join('; '),
      );
    const skipped = skippedIn(text);
    if (skipped.includes('proxy_ssl_verify'))
      throw new Unusable("the auth server's certificate cannot be verified");
    const isPlain = !addressesOf(addresses) && block?.statements.length === 0;
    const setsHeaders = isPlain && edits.every(({ action }) => action === 'request');
    return setsHeaders ? { edits, skipped } : undefined;
  },
};
