// HAProxy's counters cannot tell a mute endpoint from one that holds long polls, so the agent asks
// the endpoint itself. It sends `OPTIONS /`, since many servers answer `OPTIONS *` without running
// the application. Nothing of the answer is used but that it came, so no certificate is checked.
import { connect, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { atMost, type Clock } from '../../system.ts';
import { http2Over } from '../lookups/dial.ts';

/** Long enough for a lost SYN to be sent again. */
const DEADLINE_MS = 1_500;
const USER_AGENT = 'holdfast-probe';

export interface ProbeTarget {
  /** The server's address and options, as program/servers.ts writes them. */
  readonly settings: string;
  /** The endpoint of a TCP or TLS route is sent no request. Connecting is enough, with TLS if it has that. */
  readonly isStream: boolean;
}

/** Calls back at the endpoint's first reaction. A refusal of the handshake is one too. */
function ask(
  socket: Socket,
  authority: string,
  { settings, isStream }: ProbeTarget,
  onReaction: () => void,
): void {
  const http2 = /\bproto h2\b/.test(settings);
  const servername = /\bsni str\((.+?)\)/.exec(settings)?.[1];
  const ALPNProtocols = isStream ? undefined : [http2 ? 'h2' : 'http/1.1'];
  const stream = settings.includes(' ssl ')
    ? connectTls({ socket, servername, ALPNProtocols, rejectUnauthorized: false })
    : socket;
  stream.on('error', onReaction).on('close', onReaction);
  if (isStream) {
    if (stream === socket) onReaction();
    else stream.on('secureConnect', onReaction);
    return;
  }
  const host = servername ?? authority;
  if (!http2) {
    const headers = `Host: ${host}\r\nUser-Agent: ${USER_AGENT}\r\nConnection: close`;
    stream.on('data', onReaction).write(`OPTIONS / HTTP/1.1\r\n${headers}\r\n\r\n`);
    return;
  }
  const headers = {
    ':method': 'OPTIONS',
    ':authority': host,
    ':path': '/',
    'user-agent': USER_AGENT,
  };
  http2Over(stream)
    .on('error', onReaction)
    .request(headers, { endStream: true })
    .on('response', onReaction)
    .on('error', onReaction)
    .on('close', onReaction);
}

/** Whether the endpoint takes a connection and reacts to a request, in whatever way, in time. */
export async function responds(target: ProbeTarget, clock: Clock): Promise<boolean> {
  const [, family, host = '', port = ''] = /^ipv([46])@(\S+):(\d+)/.exec(target.settings) ?? [];
  const authority = `${family === '6' ? `[${host}]` : host}:${port}`;
  const socket = connect(Number(port), host);
  let reacted = false;
  const ended = new Promise<void>((resolve) => {
    const onReaction = (): void => {
      reacted = true;
      resolve();
    };
    socket.on('error', () => resolve());
    socket.on('connect', () => {
      socket.on('error', onReaction);
      ask(socket, authority, target, onReaction);
    });
  });
  await atMost(DEADLINE_MS, ended, clock);
  // Closing it raises the same events as a reaction, but only after this has returned.
  socket.destroy();
  return reacted;
}
