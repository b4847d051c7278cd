export type Header = readonly [name: string, value: string];

export interface Url {
  readonly secure: boolean;
  /** Set for `udp://HOST:PORT`, of which only the port matters. */
  readonly isUdp?: true;
  /** Set for `tcp://HOST:PORT`. */
  readonly isTcp?: true;
  /** Without the port. */
  readonly hostname: string;
  readonly port: number;
  /** The Host header that a client would send. */
  readonly host: string;
  /** The path and the query. */
  readonly target: string;
}

export interface Request extends Url {
  readonly method: string;
  readonly headers: readonly Header[];
}

/** The path stays as it is written: `URL` would resolve its dot segments before the proxy could. */
export function parseUrl(text: string): Url | undefined {
  const [, scheme = 'http', authority = '', rest = ''] =
    /^(?:([a-z]+):\/\/)?([^/?#]*)([^#]*)/i.exec(text) ?? [];
  const origin = `${scheme}://${authority}`;
  if (!/^(https?|tcp|udp)$/i.test(scheme) || !URL.canParse(origin)) return undefined;
  const { protocol, hostname, host, port } = new URL(origin);
  if (protocol === 'udp:') {
    const address = { hostname, host, port: Number(port) };
    return port ? { ...address, secure: false, isUdp: true, target: '' } : undefined;
  }
  if (protocol === 'tcp:' && !port) return undefined;
  const secure = protocol === 'https:';
  const target = (rest.startsWith('/') ? rest : `/${rest}`).replace(
    /[^\x21-\x7e]+/g,
    encodeURIComponent,
  );
  const url = { secure, hostname, host, port: Number(port || (secure ? 443 : 80)), target };
  return protocol === 'tcp:' ? { ...url, isTcp: true } : url;
}

/** The name that routes are matched against: that of the Host header, without a port or a last dot. */
export function askedHost({ headers, host }: Request): string {
  const written = headers.find(([name]) => name === 'host')?.[1] ?? host;
  return written.toLowerCase().replace(/\.?(?::\d*)?$/, '');
}

export function parseHeader(text: string): Header | undefined {
  const [, name, value = ''] = /^([-!#$%&'*+.^_`|~\w]+):(.*)$/.exec(text) ?? [];
  return name === undefined ? undefined : [name.toLowerCase(), value.trim()];
}
