// The line of a TCP or TLS route's connection. Without the access log, there is no rule of this file.
//
// No rule runs when a stream fails. So each step first notes the reason for which it could fail,
// and the last note is removed once an endpoint has taken the connection.
import type { Settings } from '@holdfast/config';
import { routingMapPath } from '../names.ts';
import { ID_LENGTH } from '../routing/ids.ts';
import { encodedSource } from '../routing/sources.ts';
import { accessLoggerLines, jsonText, jsonToken, logFormat } from './log-format.ts';

const REASON = 'txn.reason';

type Reason =
  'not-tls' | 'loop' | 'no-route' | 'closed' | 'over-budget' | 'no-endpoints' | 'connect-failed';

/** Goes before the step that may end a stream for this reason. */
export function noteReason({ accessLog }: Settings, reason: Reason, condition?: string): string[] {
  const rule = `tcp-request content set-var(${REASON}) str(${reason})`;
  if (!accessLog) return [];
  return [condition ? `${rule} if ${condition}` : rule];
}

/** The last rules of a TCP backend. */
export function connectReasonLines(settings: Settings): string[] {
  if (!settings.accessLog) return [];
  return [
    ...noteReason(settings, 'no-endpoints'),
    ...noteReason(settings, 'connect-failed', '{ be_name,nbsrv gt 0 }'),
    `tcp-response content unset-var(${REASON})`,
  ];
}

/** Logs a connection whose client has sent nothing, as where the server speaks first. */
export function silentClientLines({ accessLog }: Settings): string[] {
  return accessLog ? ['no option dontlognull'] : [];
}

/** Goes between finding the listener and picking one of its shares. */
export function streamLogLines(settings: Settings, port: number): string[] {
  if (!settings.accessLog) return [];
  const source = `map_str(${routingMapPath('sources')},${encodedSource(null)})`;
  const format = logFormat('stream', port, {
    sni: jsonText('var(txn.server_name)', 253),
    reason: jsonToken(`var(${REASON})`, 32),
    backend: `%[var(txn.backend,none),bytes(0,${ID_LENGTH}),${source},ub64dec]`,
    endpoint: '"%si:%sp"',
    bytesIn: '%U',
    bytesSent: '%B',
    bytesOut: '%B',
    durationMs: '%Tt',
    termination: '"%ts"',
  });
  return [
    ...accessLoggerLines(settings, port),
    `log-format ${format}`,
    ...noteReason(settings, 'no-route'),
    ...noteReason(settings, 'closed', '{ var(txn.connection) -m sub / }'),
  ];
}
