import { hash, timingSafeEqual } from 'node:crypto';
import { hashKind, type HashKind } from '@holdfast/config/password-hashes';
import apacheMd5 from 'apache-md5';
import { hash as bcrypt } from 'bcryptjs';
import desCrypt from 'unix-crypt-td-js';
import { shaCrypt } from './sha-crypt.ts';

const SHA1_BYTES = 20;

/** Its types promise a default export, but the module is the function itself. */
const md5Crypt = apacheMd5 as unknown as (password: string, model: string) => string;

function saltedSha1(password: Buffer, salt: Buffer): string {
  const digest = hash('sha1', Buffer.concat([password, salt]), 'buffer');
  return Buffer.concat([digest, salt]).toString('base64');
}

/** Hashes a password in the way of `model`, and with its salt. The slow ones pause as they go. */
type Hashing = (password: Buffer, model: string) => string | Promise<string>;

const HASHERS: Readonly<Record<HashKind, Hashing>> = {
  plain: (password) => `{PLAIN}${password.toString('latin1')}`,
  sha1: (password) => `{SHA}${saltedSha1(password, Buffer.alloc(0))}`,
  saltedSha1: (password, model) => {
    const salt = Buffer.from(model.slice('{SSHA}'.length), 'base64').subarray(SHA1_BYTES);
    return `{SSHA}${saltedSha1(password, salt)}`;
  },
  md5Crypt: (password, model) => md5Crypt(password.toString('latin1'), model),
  sha256Crypt: shaCrypt,
  sha512Crypt: shaCrypt,
  bcrypt: (password, model) => bcrypt(password.toString(), model),
  desCrypt: (password, model) => desCrypt([...password], model.slice(0, 2)),
};

/** May take seconds. */
export async function isPassword(password: Buffer, stored: string): Promise<boolean> {
  const digest = (text: string): Buffer => hash('sha256', text, 'buffer');
  const kind = hashKind(stored);
  return (
    kind !== undefined &&
    timingSafeEqual(digest(await HASHERS[kind](password, stored)), digest(stored))
  );
}
