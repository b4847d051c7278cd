// The $5$ and $6$ hashes of crypt(3), after Ulrich Drepper's "Unix crypt using SHA-256 and SHA-512".
// Written out because the unixcrypt package miscounts passwords of 32 or 64 bytes.
import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';

const DIGITS = './0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const NOTHING = Buffer.alloc(0);
const ROUNDS_BETWEEN_PAUSES = 10_000;

function digits(bytes: readonly number[]): string {
  const value = bytes.reduce((sum, byte) => (sum << 8) | byte, 0);
  const count = bytes.length + 1;
  return Array.from({ length: count }, (_, index) => DIGITS[(value >> (6 * index)) & 63]).join('');
}

/** Takes bytes in threes that lie a third of the digest apart, each three turned by one more. */
function encoded(digest: Buffer): string {
  const third = Math.floor(digest.length / 3);
  const turn = digest.length === 32 ? 2 : 1;
  const triples = Array.from({ length: third }, (_, index) =>
    [0, 1, 2].map((place) => digest.readUInt8(index + third * ((place + turn * index) % 3))),
  );
  return [...triples, [...digest.subarray(3 * third)].reverse()].map(digits).join('');
}

/** The hash of `password` with the algorithm, rounds and salt of `model`. */
export async function shaCrypt(password: Buffer, model: string): Promise<string> {
  const [start, kind, count = 5000, saltText = ''] =
    /^\$([56])\$(?:rounds=(\d+)\$)?([^$]{0,16})\$/.exec(model) ?? [];
  if (!start) return '';
  const salt = Buffer.from(saltText);
  const digest = (...parts: Buffer[]): Buffer =>
    hash(kind === '5' ? 'sha256' : 'sha512', Buffer.concat(parts), 'buffer');
  const stretched = (part: Buffer, times: number): Buffer =>
    Buffer.alloc(part.length, digest(...Array<Buffer>(times).fill(part)));

  const alternate = digest(password, salt, password);
  const parts = [password, salt, Buffer.alloc(password.length, alternate)];
  for (let bits = password.length; bits > 0; bits >>= 1)
    parts.push(bits & 1 ? alternate : password);
  let result = digest(...parts);
  const key = stretched(password, password.length);
  const spice = stretched(salt, 16 + result.readUInt8(0));
  for (let round = 0; round < Math.max(1000, Number(count)); round++) {
    if ((round + 1) % ROUNDS_BETWEEN_PAUSES === 0) await setImmediate();
    const [first, last] = round % 2 ? [key, result] : [result, key];
    result = digest(first, round % 3 ? spice : NOTHING, round % 7 ? key : NOTHING, last);
  }
  return start + encoded(result);
}
