// A WebSocket can reach an HTTP/2 backend in two ways: as an extended CONNECT (RFC 8441), which few
// servers take, or over HTTP/1.1, which not all of them speak. HAProxy must be told which for each
// server, so the agent reads the SETTINGS frame that each endpoint opens its connections with.
import { getUnpackedSettings } from 'node:http2';
import type { Target } from '../wanted/open-lookups.ts';
import { dial } from './dial.ts';

const DEADLINE_MS = 3_000;

const FRAME_HEADER_BYTES = 9;
const MAX_FRAME_BYTES = 16_384;
const SETTINGS = 4;
const GOAWAY = 7;

function frame(type: number, payloadBytes: number): Buffer {
  const bytes = Buffer.alloc(FRAME_HEADER_BYTES + payloadBytes);
  bytes.writeUIntBE(payloadBytes, 0, 3);
  return bytes.fill(type, 3, 4);
}

const GREETING = Buffer.concat([
  Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n'),
  frame(SETTINGS, 0),
]);
/** Without it, some servers log a broken connection. */
const GOODBYE = frame(GOAWAY, 8);

export async function takesExtendedConnect(target: Target): Promise<boolean> {
  const socket = await dial(target, AbortSignal.timeout(DEADLINE_MS), 'h2');
  socket.write(GREETING);
  let received = Buffer.alloc(0);
  for await (const chunk of socket) {
    received = Buffer.concat([received, chunk as Buffer]);
    if (received.length < FRAME_HEADER_BYTES) continue;
    const length = received.readUIntBE(0, 3);
    if (received[3] !== SETTINGS || length > MAX_FRAME_BYTES) return false;
    const payload = received.subarray(FRAME_HEADER_BYTES, FRAME_HEADER_BYTES + length);
    if (payload.length < length) continue;
    socket.write(GOODBYE);
    return getUnpackedSettings(payload).enableConnectProtocol === true;
  }
  throw new Error('the endpoint closed the connection without a word');
}
