import { get, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { TRAFFIC_PATH, type TrafficPage } from '@holdfast/config';
import { childController, unlessAborted } from '@holdfast/kube';
import { z } from 'zod';

const ANSWER_WITHIN_MS = 5_000;
const MAX_ANSWER_LENGTH = 32 * 1024 * 1024;

const count = z.number().min(0);
const object = z.object({ kind: z.string(), namespace: z.string(), name: z.string() });

/** A Gateway's proxies run in its owner's namespace, so what they answer is checked. */
const trafficPage: z.ZodType<TrafficPage> = z.object({
  startedAtMs: z.number(),
  routes: z.array(
    z.object({
      route: object.nullable(),
      codes: z.record(z.string(), count),
      durations: z.array(count),
    }),
  ),
  unwell: z.array(
    z.object({
      backend: object.extend({ section: z.string().optional() }),
      endpoint: z.string(),
      why: z.enum(['ejected', 'unhealthy']),
    }),
  ),
});

export type Dial = (signal: AbortSignal) => Promise<Duplex>;

/** The proxy answers, but has no such page. */
export class ProxyTooOld extends Error {}

async function readPage(connection: Duplex): Promise<TrafficPage> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const headers = { host: 'localhost', connection: 'keep-alive' };
    get({ path: TRAFFIC_PATH, headers, createConnection: () => connection }, resolve).on(
      'error',
      reject,
    );
  });
  if (response.statusCode === 404) throw new ProxyTooOld();
  if (response.statusCode === 403) throw new Error('it answers on loopback only');
  if (response.statusCode !== 200) throw new Error(`it answers ${response.statusCode ?? 0}`);
  let body = '';
  for await (const chunk of response.setEncoding('utf8'))
    if ((body += chunk as string).length > MAX_ANSWER_LENGTH)
      throw new Error('its answer is too large');
  try {
    return trafficPage.parse(JSON.parse(body));
  } catch {
    throw new Error('its answer is not a page of traffic; is it a Holdfast proxy?');
  }
}

/** Reads one proxy's counts over one connection, as each new port-forward is work for the API server. */
export class ProxyReader {
  private line: { readonly end: AbortController; connection?: Duplex } | undefined;

  constructor(private readonly dial: Dial) {}

  async read(signal: AbortSignal): Promise<TrafficPage> {
    if (this.line?.connection?.readable !== true) this.close();
    const line = (this.line ??= { end: childController(signal) });
    const timer = setTimeout(
      () => line.end.abort(new Error(`no answer within ${ANSWER_WITHIN_MS / 1000}s`)),
      ANSWER_WITHIN_MS,
    );
    try {
      // An error between two reads ends the connection, and the next read dials again.
      line.connection ??= (await this.dial(line.end.signal)).on('error', () => undefined);
      return await unlessAborted(readPage(line.connection), line.end.signal);
    } catch (error) {
      this.close();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.line?.end.abort();
    this.line = undefined;
  }
}
