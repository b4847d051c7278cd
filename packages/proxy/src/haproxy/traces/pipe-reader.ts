// Reads HAProxy's span pipe at intervals. Waking for each line would cost more than making its span.
import { execFile } from 'node:child_process';
import { readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { promisify } from 'node:util';
import { hasCode } from '../../system.ts';
import { openPipe } from '../process/outputs.ts';

const DEFAULT_PIPE_BYTES = 64 * 1024;
/** The most that Linux gives a process without privileges. */
const LARGE_PIPE_BYTES = 1024 * 1024;
const F_SETPIPE_SZ = 1031;

/** Returns the pipe's size, which lasts while anyone has it open. Node has no `fcntl`, and every Debian has Perl. */
async function enlarge(path: string): Promise<number> {
  const script = `open(P, '+<', $ARGV[0]) && fcntl(P, ${F_SETPIPE_SZ}, ${LARGE_PIPE_BYTES}) or die`;
  return promisify(execFile)('perl', ['-e', script, path]).then(
    () => LARGE_PIPE_BYTES,
    () => DEFAULT_PIPE_BYTES,
  );
}

/** Reads often enough for `bytesPerSecond`. HAProxy drops the lines that a full pipe has no room for. */
export async function readPipe(
  path: string,
  bytesPerSecond: number,
  onText: (text: string) => void,
): Promise<void> {
  const fd = await openPipe(path);
  const size = await enlarge(path);
  const [buffer, decoder] = [Buffer.allocUnsafe(size), new StringDecoder()];
  const read = (): void => {
    try {
      onText(decoder.write(buffer.subarray(0, readSync(fd, buffer))));
    } catch (error) {
      if (!hasCode(error, 'EAGAIN')) throw error;
    }
  };
  setInterval(read, (1000 * size) / bytesPerSecond);
}
