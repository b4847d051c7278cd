// The helper's way to the servers that policies name. A tenant writes those URLs, and an issuer's
// own metadata adds more, so every connection is held to the policy's `reach`.
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest, type RequestOptions } from 'node:https';
import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ConnectionOptions } from 'node:tls';
import { hostAndPort, serverOf, type Endpoint, type Reach } from '@holdfast/config';
import { usableAddresses } from '../lookups/dns.ts';
import { lookUp } from './name-lookups.ts';

const TIMEOUT_MS = 5_000;
/** The system's resolver asks again after 5 s. */
const DNS_TIMEOUT_MS = 12_000;
const MAX_RESPONSE_BYTES = 256 * 1024;
/** The default rules of web application firewalls refuse a request that has none. */
const USER_AGENT = 'holdfast';

async function resolved({ host, port }: Endpoint): Promise<Endpoint[]> {
  const answer = await Promise.race([
    lookUp(host),
    sleep(DNS_TIMEOUT_MS, undefined, { ref: false }),
  ]);
  if (!answer) throw new Error(`looking up ${host} takes too long`);
  const addresses = usableAddresses(answer);
  if (addresses === 'local') throw new Error(`${host} is a loopback or link-local address`);
  return addresses.map((address) => ({ host: address, port }));
}

/** The addresses to connect to for a URL, in the same order on every proxy. There is at least one. */
export async function endpointsFor(url: URL, reach: Reach): Promise<[Endpoint, ...Endpoint[]]> {
  const service = reach.services.find(({ address }) => address === hostAndPort(url));
  if (!service && !reach.outside)
    throw new Error(`${url.host} is not a Service, and other hosts are switched off`);
  const lists = (service?.endpoints ?? [serverOf(url)]).map(async (endpoint) =>
    service && isIP(endpoint.host) ? [endpoint] : resolved(endpoint),
  );
  const [first, ...rest] = (await Promise.all(lists)).flat();
  if (!first) throw new Error(`${url.host} has no address`);
  return [first, ...rest];
}

/** Has the certificate checked for the URL's own host, whichever address is connected to. */
export function tlsOptions(url: URL, { caBundle }: Reach): ConnectionOptions {
  const { host } = serverOf(url);
  return { ca: caBundle, servername: isIP(host) ? undefined : host };
}

async function bodyOf(response: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_RESPONSE_BYTES)
      throw new Error(`the answer is larger than ${MAX_RESPONSE_BYTES / 1024} KiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Goes on to the next endpoint only if none of the request was sent. */
async function send(
  url: URL,
  options: RequestOptions,
  body: string | undefined,
  [endpoint, ...others]: readonly Endpoint[],
): Promise<IncomingMessage> {
  const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)({
    ...endpoint,
    ...options,
  });
  // An error after the headers also ends the body, which is where it is seen.
  request.on('error', () => undefined).end(body);
  try {
    // After a 101, the request itself neither answers nor heeds its signal.
    const [response] = (await once(request, 'response', { signal: options.signal })) as [
      IncomingMessage,
    ];
    return response;
  } catch (error) {
    if (others.length === 0 || (error as NodeJS.ErrnoException).syscall !== 'connect') throw error;
    return send(url, options, body, others);
  }
}

export type Fetch = (
  url: string,
  options?: { method?: string; headers?: Record<string, string>; body?: unknown },
) => Promise<Response>;

/** A `fetch` for text and forms. It follows no redirect, and takes a server's addresses in turn. */
export function fetchWithin(reach: () => Reach): Fetch {
  let turn = 0;
  return async (text, { method, headers, body } = {}) => {
    const url = new URL(text);
    const endpoints = await endpointsFor(url, reach());
    const first = turn++ % endpoints.length;
    const inTurn = [...endpoints.slice(first), ...endpoints.slice(0, first)];
    const options = {
      ...tlsOptions(url, reach()),
      method,
      path: url.pathname + url.search,
      headers: { 'user-agent': USER_AGENT, ...headers, host: url.host },
      agent: false,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    };
    const form = body instanceof URLSearchParams ? body.toString() : undefined;
    const response = await send(url, options, form, inTurn);
    const bytes = await bodyOf(response);
    const received = Object.entries(response.headersDistinct).flatMap(([name, values = []]) =>
      values.map((value): [string, string] => [name, value]),
    );
    return new Response(bytes.length > 0 ? bytes : null, {
      status: response.statusCode,
      headers: received,
    });
  };
}
