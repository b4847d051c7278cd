// The values that are URLs, or parts of one.
import { isPort } from '../../core/index.ts';
import { isLocalHost } from '../../policies/index.ts';
import { hostName, hostOrWildcard, Unusable, type Syntax } from './syntax.ts';
import { ABSOLUTE_URL, readText, type Text } from './variables.ts';

export interface AuthUrl {
  readonly secure: boolean;
  /** Undefined for the host of the rule. */
  readonly host: string | undefined;
  readonly port: number;
  readonly target: Text;
}

export const authUrl: Syntax<AuthUrl> = {
  expected: 'an http or https URL whose host is a DNS name, an IPv4 address or $host',
  parse(text) {
    const [, scheme, name = '', digits, rest = ''] =
      /^(https?):\/\/([^/?:\s]+)(?::(\d+))?([/?][^\s#]*)?$/.exec(text) ?? [];
    const ofRule = /^\$(?:host|http_host|best_http_host)$/.test(name);
    const host = ofRule ? undefined : hostName.parse(name.replace(/\.$/, ''));
    const port = Number(digits ?? (scheme === 'https' ? 443 : 80));
    if ((!ofRule && !host) || !isPort(port)) return undefined;
    if (host && isLocalHost(host)) throw new Unusable('its host is loopback or link-local');
    const target = readText(rest.startsWith('/') ? rest : `/${rest}`);
    return { secure: scheme === 'https', host, port, target };
  },
};

export interface RewriteTarget {
  readonly written: string;
  readonly text: Text;
  readonly redirects: boolean;
}

export const rewriteTarget: Syntax<RewriteTarget> = {
  expected: 'a path or a URL, with supported variables',
  parse(written) {
    if (!/^\S+$/.test(written)) return undefined;
    const redirects = ABSOLUTE_URL.test(written);
    const dropsQuery = written.endsWith('?');
    if (dropsQuery && !redirects) throw new Unusable('a rewrite cannot drop the query');
    if (!redirects) return { written, redirects, text: readText(written) };
    const query = written.includes('?') ? '&$args' : '$is_args$args';
    const text = readText(dropsQuery ? written.slice(0, -1) : written + query);
    return { written, redirects, text };
  },
};

export const origin: Syntax<string> = {
  expected: '* or SCHEME://HOST[:PORT], where *. may lead the host',
  parse(text) {
    const [, host = ''] = /^[a-z]{1,32}:\/\/([^/:]+)(?::\d{1,5})?$/i.exec(text) ?? [];
    return text === '*' || hostOrWildcard.parse(host) ? text.toLowerCase() : undefined;
  },
};
