import type { Socket } from 'node:net';

/** Calls back with each whole line. Unlike `readline`, it drops the half line of a peer that died. */
export function onLines(socket: Socket, onLine: (line: string) => void): void {
  let rest = '';
  socket.setEncoding('utf8').on('data', (text: string) => {
    const lines = text.split('\n');
    lines[0] = rest + (lines[0] ?? '');
    rest = lines.pop() ?? '';
    for (const line of lines) onLine(line);
  });
}
