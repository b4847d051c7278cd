import { MAX_ALIASES } from '../../annotations.ts';
import { headerName } from '../header-edits.ts';
import { routeSnippet, serverSnippet } from '../snippets/snippet.ts';
import {
  bool,
  hostOrWildcard,
  httpToken,
  integer,
  line,
  listOf,
  matching,
  reference,
  regex,
} from '../syntax.ts';
import { rewriteTarget } from '../urls.ts';
import { location, text } from '../variables.ts';
import { protection, setting, snippet } from './row.ts';

export const PATHS = {
  'use-regex': protection(
    bool,
    'Every path on the host, of any Ingress and type, becomes a regex that ignores case and is ' +
      'anchored at the start. The longest is tried first.',
  ),
  'rewrite-target': protection(
    rewriteTarget,
    'Replaces the whole path and keeps the query; `$1` to `$9` are captures. Implies `use-regex` ' +
      'unless it equals the path. A URL redirects with 302.',
  ),
  'x-forwarded-prefix': setting(text, 'Sent as that header.', { needs: 'rewrite-target' }),
  'server-alias': setting(
    listOf(hostOrWildcard, MAX_ALIASES, /[,\s]/),
    "More names for the Ingress's first host, with all its paths. A real host takes priority.",
  ),
  'ssl-passthrough': protection(
    bool,
    "Hands the host's TLS, unopened, to the backend of the path `/`. An access check or a limit " +
      'on the same Ingress closes it, since that could not be applied.',
  ),
};

export const REDIRECTS = {
  'ssl-redirect': setting(
    bool,
    '308 to HTTPS for a host that has `tls`. On by default in an adopted class.',
    { fallback: 'true' },
  ),
  'force-ssl-redirect': setting(bool, 'The same, for any host.'),
  'preserve-trailing-slash': setting(bool, 'Keeps the final slash that these two would drop.'),
  'permanent-redirect': protection(location, '301 to here. Access checks come first.'),
  'permanent-redirect-code': setting(integer(300, 308), 'Replaces 301.', {
    needs: 'permanent-redirect',
  }),
  'temporal-redirect': protection(location, '302 to here. Wins over `permanent-redirect`.'),
  'temporal-redirect-code': setting(integer(300, 307), 'Replaces 302.', {
    needs: 'temporal-redirect',
  }),
  'app-root': setting(
    matching('a path', /^\/[!-#%-~]{0,1024}$/),
    "302 from the host's `/` to here.",
  ),
  'from-to-www-redirect': setting(bool, '308 to the host from its name with or without `www.`.'),
};

export const HEADERS = {
  'configuration-snippet': snippet(routeSnippet, 'Directives for each rule. See Snippets.'),
  'server-snippet': snippet(serverSnippet, 'Directives and locations for the whole host.', {
    hostWide: true,
  }),
  'custom-headers': protection(reference, 'A ConfigMap of response headers.'),
  'upstream-vhost': setting(text, 'The Host that the backend gets.'),
};

const ofCanary = { needs: 'canary' };

export const CANARY = {
  canary: protection(
    bool,
    'Takes a part of the requests of the Ingress with the same host and path, under all of that ' +
      "one's annotations. The two must share a namespace, unless the class is adopted and not strict.",
    { differs: "a header or cookie outranks affinity, and balancing is the main Ingress's" },
  ),
  'canary-by-header': protection(headerName, '`always` or `never` in it decides first.', ofCanary),
  'canary-by-header-value': protection(
    line,
    'The header value that selects the canary, in place of `always`. `never` then has no effect.',
    { needs: 'canary-by-header' },
  ),
  'canary-by-header-pattern': protection(regex, 'The same as a regex, if there is no value.', {
    needs: 'canary-by-header',
  }),
  'canary-by-cookie': protection(httpToken, '`always` or `never` in it decides next.', ofCanary),
  'canary-weight': setting(integer(0, 1_000_000), 'Its part of the rest.', ofCanary),
  'canary-weight-total': setting(integer(0, 1_000_000), 'The whole: 100 or more.', ofCanary),
};
