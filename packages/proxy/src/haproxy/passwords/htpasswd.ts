import { hash, timingSafeEqual } from 'node:crypto';
import apacheMd5 from 'apache-md5';
import { hashSync as bcrypt } from 'bcryptjs';
import desCrypt from 'unix-crypt-td-js';
import { shaCrypt } from './sha-crypt.ts';

const SHA1_BYTES = 20;
const BCRYPT = /^\$2[aby]\$(?:0[4-9]|[12]\d)\$[./A-Za-z\d]{53}$/;

/** Its types promise a default export, but the module is the function itself. */
const md5Crypt = apacheMd5 as unknown as (password: string, model: string) => string;

function saltedSha1(password: Buffer, salt: Buffer): string {
  const digest = hash('sha1', Buffer.concat([password, salt]), 'buffer');
  return Buffer.concat([digest, salt]).toString('base64');
}

/** Hashes a password in the way of `model`, and with its salt. Empty if `model` is damaged. */
function hashLike(model: string, password: Buffer): string {
  if (model.startsWith('{PLAIN}')) return `{PLAIN}${password.toString('latin1')}`;
  if (model.startsWith('{SHA}')) return `{SHA}${saltedSha1(password, Buffer.alloc(0))}`;
  if (model.startsWith('{SSHA}')) {
    const salt = Buffer.from(model.slice('{SSHA}'.length), 'base64').subarray(SHA1_BYTES);
    return `{SSHA}${saltedSha1(password, salt)}`;
  }
  if (/^\$(?:apr)?1\$/.test(model)) return md5Crypt(password.toString('latin1'), model);
  if (/^\$[56]\$/.test(model)) return shaCrypt(password, model);
  if (BCRYPT.test(model)) return bcrypt(password.toString(), model);
  return model.startsWith('$') ? '' : desCrypt([...password], model.slice(0, 2));
}

/** May take seconds. */
export function isPassword(password: Buffer, stored: string): boolean {
  const digest = (text: string): Buffer => hash('sha256', text, 'buffer');
  return timingSafeEqual(digest(hashLike(stored, password)), digest(stored));
}
