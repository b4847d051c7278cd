import { ID_LENGTH } from '../../routing/ids.ts';
import { encodedSource } from '../../routing/sources.ts';
import { mapArgument, type Frontend, type RoutingContext } from './context.ts';
import { HOST_NAME } from './sanitise.ts';

function jsonLine(fields: Record<string, string>): string {
  const members = Object.entries(fields).map(([name, value]) => `"${name}":${value}`);
  return `'{${members.join(',')}}'`;
}

/** Cut so that a line always fits, since a line that the logger cut would not be JSON. */
function text(sample: string, bytes: number): string {
  return `"%[${sample},bytes(0,${bytes}),json(utf8s)]"`;
}

/** A request's headers are gone by the time it is logged. */
export const LOG_CAPTURES = [
  'http-request set-var(txn.request_id) req.fhdr(x-request-id)',
  'http-request set-var(txn.user_agent) req.fhdr(user-agent)',
  'http-request set-var(txn.path) path',
  `http-request set-var(txn.host) ${HOST_NAME} if valid_host`,
];

export function logFormatLines(context: RoutingContext, { port }: Frontend): string[] {
  const source = (variable: string): string =>
    `%[var(${variable},none),bytes(0,${ID_LENGTH}),` +
    `map_str(${mapArgument(context, 'sources')},${encodedSource(null)}),ub64dec]`;
  const connection = {
    time: '"%[date,utime(%Y-%m-%dT%H:%M:%SZ)]"',
    client: '"%ci"',
    port: String(port),
  };
  const request = {
    requestId: text('var(txn.request_id)', 128),
    method: text('capture.req.method', 32),
    host: text('var(txn.host)', 253),
    path: text('var(txn.path)', 1024),
    userAgent: text('var(txn.user_agent)', 256),
    status: '%ST',
    bytesSent: '%B',
    durationMs: '%Ta',
    route: source('txn.route'),
    backend: source('txn.backend'),
    endpoint: '"%si:%sp"',
    termination: '"%ts"',
  };
  return [
    `log-format ${jsonLine({ ...connection, ...request })}`,
    `error-log-format ${jsonLine({ ...connection, error: text('fc_err_str', 256) })}`,
  ];
}
