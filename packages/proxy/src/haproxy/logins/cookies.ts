// A login's cookies. They are encrypted with a key that every proxy derives for itself, so there is no
// store of sessions, and each is valid only on the host that it was made for.
import { hash, hkdfSync } from 'node:crypto';
import type { Oidc } from '@holdfast/config';
import { EncryptJWT, jwtDecrypt } from 'jose';
import type { Revealed } from '../helper/protocol.ts';
import { nowSeconds } from './claims.ts';

/** Browsers keep about 4 KiB in one cookie, and a proxy may have only 16 KiB for all of a request's headers. */
const PART_LENGTH = 3_800;
const MAX_PARTS = 3;
/** Far more than the logins of one host have, and their removals still fit in one answer. */
const MAX_REMOVALS = 48;

export function cookieKey({
  clientSecret,
  salt,
  issuer,
  clientId,
}: Pick<Revealed<Oidc>, 'clientSecret' | 'salt' | 'issuer' | 'clientId'>): Uint8Array {
  const purpose = JSON.stringify(['holdfast cookies', issuer, clientId]);
  return new Uint8Array(hkdfSync('sha256', clientSecret, salt, hash('sha256', purpose), 32));
}

/** The cookies of one request. A value that is too long for one is kept in several, numbered from 0. */
export class Jar {
  /** Of all that were sent, whoever's they are. */
  readonly #allNames: readonly string[];
  /** What the names of every login's cookies begin with. */
  readonly #family: string;
  readonly #sent: ReadonlyMap<string, string>;
  readonly #prefix: string;
  readonly #attributes: string;

  constructor(
    private readonly key: Uint8Array,
    private readonly origin: URL,
    id: string,
    header: string,
  ) {
    const secure = origin.protocol === 'https:';
    // A browser takes a `__Host-` cookie only from the host itself, so no sibling can plant one.
    this.#family = `${secure ? '__Host-' : ''}holdfast-`;
    this.#prefix = `${this.#family}${id}-`;
    this.#attributes = `; Path=/; HttpOnly; SameSite=Lax${secure ? '; Secure' : ''}`;
    const pairs = header.split(';').map((cookie) => cookie.trim().split('=', 2));
    this.#allNames = pairs.map(([name = '']) => name);
    this.#sent = new Map(
      pairs.flatMap(([name = '', value = '']) =>
        name.startsWith(this.#prefix) ? [[name.slice(this.#prefix.length), value] as const] : [],
      ),
    );
  }

  /** The names of the values that were sent, the oldest first. */
  get names(): string[] {
    return [...this.#sent.keys()].flatMap((part) => /^(.*)\.0$/.exec(part)?.[1] ?? []);
  }

  /** Of a value as it was sent. */
  lengthOf(name: string): number {
    return this.#sealed(name).length;
  }

  /** Undefined if it is missing, forged, expired or another host's. */
  async open<T>(name: string): Promise<T | undefined> {
    const sealed = this.#sealed(name);
    const expected = { audience: this.origin.hostname, subject: name };
    const opened = await jwtDecrypt<{ value: T }>(sealed, this.key, expected).catch(
      () => undefined,
    );
    return opened?.payload.value;
  }

  /** The Set-Cookie headers that keep a value until this second. Undefined if it is too large. */
  async seal(name: string, value: object, endsAt: number): Promise<string[] | undefined> {
    const sealed = await new EncryptJWT({ value })
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .setAudience(this.origin.hostname)
      .setSubject(name)
      .setExpirationTime(endsAt)
      .encrypt(this.key);
    if (sealed.length > MAX_PARTS * PART_LENGTH) return undefined;
    return this.#partsOf(name).flatMap((part, index) => {
      const text = sealed.slice(index * PART_LENGTH, (index + 1) * PART_LENGTH);
      return text || this.#sent.has(part)
        ? this.#cookie(part, text, text ? endsAt - nowSeconds() : 0)
        : [];
    });
  }

  /** The Set-Cookie headers that remove a value. */
  remove(name: string): string[] {
    return this.#partsOf(name).flatMap((part) =>
      this.#sent.has(part) ? this.#cookie(part, '', 0) : [],
    );
  }

  /** The same for every login on this host, and not this one alone. */
  removeEverywhere(name: string): string[] {
    const isOwn = (cookie: string): number => Number(cookie.startsWith(this.#prefix));
    const ofALogin = new RegExp(String.raw`^${this.#family}[\da-f]{12}-(.*)`);
    const parts = this.#partsOf(name);
    return this.#allNames
      .filter((cookie) => parts.includes(ofALogin.exec(cookie)?.[1] ?? ''))
      .sort((a, b) => isOwn(b) - isOwn(a))
      .slice(0, MAX_REMOVALS)
      .map((cookie) => `${cookie}=; Max-Age=0${this.#attributes}`);
  }

  #sealed(name: string): string {
    return this.#partsOf(name)
      .map((part) => this.#sent.get(part))
      .join('');
  }

  #partsOf(name: string): string[] {
    return Array.from({ length: MAX_PARTS }, (_, index) => `${name}.${index}`);
  }

  #cookie(part: string, text: string, seconds: number): string {
    return `${this.#prefix}${part}=${text}; Max-Age=${seconds}${this.#attributes}`;
  }
}
