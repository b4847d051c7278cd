// Node has no QUIC, so HTTP/3 is spoken by a curl that scripts/setup.sh puts on PATH.
import { execFile } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { hostAndPort } from '../addresses.ts';
import { scratchDirectory } from '../clean-up.ts';
import { TIMEOUT, tlsOptions, toReply, type Reply, type RequestOptions } from './request.ts';

/** Of `tls`, only `servername`, `cert` and `key` count. The server's certificate is not verified. */
export interface Http3Options extends Omit<RequestOptions, 'http2' | 'agent'> {
  /** Sends the body without stating its length. */
  readonly streamed?: boolean;
}

const REPORT = '%{stderr}%{response_code}\n%{header_json}\n%{certs}';

function clientCertificateFlags(options: Http3Options): string[] {
  const { cert, key } = tlsOptions(options);
  if (typeof cert !== 'string' || typeof key !== 'string') return [];
  const file = join(scratchDirectory('client'), 'client.pem');
  writeFileSync(file, cert + key);
  return ['--cert', file];
}

function bodyFlags({ body, streamed }: Http3Options): string[] {
  if (body === undefined) return [];
  return streamed ? ['--upload-file', '-'] : ['--data-binary', '@-'];
}

/** A curl command that sends this request over HTTP/3 alone. It reads the body from its input. */
export function http3Command(options: Http3Options): [string, ...string[]] {
  const { address = '127.0.0.1', port, host, path = '/', method = 'GET' } = options;
  const { servername = '' } = tlsOptions(options);
  const headers = Object.entries({ ...(host !== undefined && { host }), ...options.headers });
  return [
    'curl-http3',
    ...['--disable', '--http3-only', '--insecure', '--no-progress-meter', '--noproxy', '*'],
    ...['--max-time', String((options.timeout ?? TIMEOUT) / 1000)],
    ...['--connect-to', `::${hostAndPort(address, port)}`],
    ...['--request', method, '--request-target', path],
    ...headers.flatMap(([name, value]) => ['--header', `${name}: ${String(value)}`]),
    ...clientCertificateFlags(options),
    ...bodyFlags(options),
    `https://${servername || hostAndPort(address, port)}/`,
  ];
}

/** As `request`, on a new QUIC connection. */
export async function requestHttp3(options: Http3Options): Promise<Reply> {
  const [program, ...flags] = http3Command(options);
  const running = promisify(execFile)(program, [...flags, '--write-out', REPORT]);
  // curl may end before it has read the body, and then reports why itself.
  running.child.stdin?.on('error', () => undefined).end(options.body);
  const { stdout, stderr } = await running;
  const [, status, json = '{}'] = /^(\d+)\n(\{.*?\n\})/s.exec(stderr) ?? [];
  const pem = /-----BEGIN.*?END CERTIFICATE-----/s.exec(stderr)?.[0];
  const lists = Object.entries(JSON.parse(json) as Record<string, string[]>);
  const headers = Object.fromEntries(lists.map(([name, values]) => [name, values.join(', ')]));
  const certificate = pem === undefined ? undefined : new X509Certificate(pem).toLegacyObject();
  return toReply({ status: Number(status), headers, certificate }, stdout);
}
