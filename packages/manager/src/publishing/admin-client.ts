import {
  ADMIN_PATHS,
  adminError,
  proxyState,
  refusedPage,
  revealedJson,
  session,
  type AdminAddress,
  type AdminErrorCode,
  type ProxyFacts,
  type ProxyState,
  type Push,
  type RefusedPage,
  type Session,
  type SessionClaim,
} from '@holdfast/config';
import {
  Agent,
  request as httpRequest,
  type IncomingMessage,
  type RequestOptions,
} from 'node:http';
import { Agent as TlsAgent, request as httpsRequest } from 'node:https';
import { isIPv6 } from 'node:net';
import type { z } from 'zod';

const CALL_DEADLINE_MS = 5_000;
/** A snapshot may need a reload of a large HAProxy before it is live. */
const PUSH_DEADLINE_MS = 60_000;
/** A tenant can run code in its fleet's pods, so a proxy's answers are not trusted to be small. */
const MAX_ANSWER_BYTES = 1024 * 1024;

export interface AdminCredentials {
  readonly ca: string;
  readonly cert: string;
  readonly key: string;
  /** The name that the proxy's certificate must have; by default the address's host. */
  readonly servername?: string;
}

export interface ProxyTarget {
  /** For people: a pod's name, or the address. */
  readonly name: string;
  readonly address: AdminAddress;
  /** Given by `--proxy`, rather than found in the cluster. */
  readonly handRun?: boolean;
  /** What the cluster says of its pod. A proxy that is run by hand speaks for itself. */
  readonly pod?: Pick<ProxyFacts, 'node' | 'zone'> & { readonly ready: boolean };
  /** Asked for each request over TCP, so that renewed certificates are used. */
  readonly credentials?: () => AdminCredentials | Promise<AdminCredentials>;
}

/** The proxy answered, and said no. */
export class AdminRefusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(`the proxy refused (${code}): ${message}`);
  }
}

/**
 * Whether a proxy has a config. A missing hash does not show that it has none: it may be busy, or
 * without its HAProxy. Release 0.1, which sends no `refusedList`, has no other way to say so.
 */
export function hasConfig({ hash, origin, refusedList }: ProxyState): 'yes' | 'no' | 'unknown' {
  if (refusedList) return origin ? 'yes' : 'no';
  return hash === null ? 'unknown' : 'yes';
}

export function isRefusal(error: unknown, code: AdminErrorCode): boolean {
  return error instanceof AdminRefusal && error.code === code;
}

/** Whether nothing listens at the proxy's address. */
export function isClosed(error: unknown): boolean {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  return code === 'ECONNREFUSED' || code === 'ENOENT';
}

export function describeAddress(address: AdminAddress): string {
  if (address.type === 'unix') return `unix:${address.path}`;
  return `${isIPv6(address.host) ? `[${address.host}]` : address.host}:${address.port}`;
}

async function readAnswer(response: IncomingMessage): Promise<unknown> {
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) {
    text += chunk as string;
    if (text.length > MAX_ANSWER_BYTES) throw new Error('the answer is larger than 1 MiB');
  }
  return JSON.parse(text);
}

/** It stops at the first fault. Listing them all can take a thousand times the answer's size. */
function read<T>(schema: z.ZodType<T>, json: unknown): T {
  if (!schema.validate(json)) throw new Error('the answer is not one of the admin protocol');
  return schema.parse(json);
}

/** One proxy's admin API, over one kept-alive connection. Every call has a deadline. */
export class AdminClient implements Disposable {
  private readonly agent: Agent;

  constructor(private readonly target: ProxyTarget) {
    this.agent = new (target.address.type === 'unix' ? Agent : TlsAgent)({ keepAlive: true });
  }

  state(signal: AbortSignal): Promise<ProxyState> {
    return this.call(ADMIN_PATHS.state, undefined, proxyState, CALL_DEADLINE_MS, signal);
  }

  refused(from: number, signal: AbortSignal): Promise<RefusedPage> {
    const path = `${ADMIN_PATHS.refused}?from=${from}`;
    return this.call(path, undefined, refusedPage, CALL_DEADLINE_MS, signal);
  }

  claim(claim: SessionClaim, signal: AbortSignal): Promise<Session> {
    return this.call(ADMIN_PATHS.session, claim, session, CALL_DEADLINE_MS, signal);
  }

  push(
    push: Omit<Push, 'changes'> & { changes: readonly unknown[] },
    signal: AbortSignal,
  ): Promise<ProxyState> {
    return this.call(ADMIN_PATHS.config, push, proxyState, PUSH_DEADLINE_MS, signal);
  }

  [Symbol.dispose](): void {
    this.agent.destroy();
  }

  private async call<T>(
    path: string,
    body: object | undefined,
    answer: z.ZodType<T>,
    deadlineMs: number,
    signal: AbortSignal,
  ): Promise<T> {
    const { address, credentials } = this.target;
    const options: RequestOptions = {
      path,
      signal,
      agent: this.agent,
      ...(body && { method: 'POST', headers: { 'content-type': 'application/json' } }),
    };
    const request =
      address.type === 'unix'
        ? httpRequest({ ...options, socketPath: address.path })
        : httpsRequest({
            ...options,
            host: address.host,
            port: address.port,
            ...(await credentials?.()),
          });
    const deadline = setTimeout(
      () => request.destroy(new Error(`no answer within ${deadlineMs / 1000}s`)),
      deadlineMs,
    );
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        request
          .on('response', resolve)
          .on('error', reject)
          // This is all that follows a 101.
          .on('close', () => reject(new Error('the connection ended without an answer')))
          .end(body && revealedJson(body));
      });
      const json = await readAnswer(response);
      if (response.statusCode === 200) return read(answer, json);
      const { error, message } = read(adminError, json);
      throw new AdminRefusal(error, message);
    } finally {
      clearTimeout(deadline);
    }
  }
}
