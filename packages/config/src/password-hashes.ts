// Which password hashes a proxy can check. The parser reports what the proxy would not take.

/** Each takes about two seconds, for which every other new password has to wait. */
const MAX_BCRYPT_COST = 14;
const MAX_SHA_ROUNDS = 1_000_000;

/** Completes "Use …". */
export const HASH_COST_LIMITS = `a bcrypt cost of at most ${MAX_BCRYPT_COST}, or at most ${MAX_SHA_ROUNDS} rounds`;

const FORMS = {
  plain: /^\{PLAIN\}/,
  sha1: /^\{SHA\}[A-Za-z\d+/]{27}=$/,
  saltedSha1: /^\{SSHA\}[A-Za-z\d+/]{27,}={0,2}$/,
  md5Crypt: /^\$(?:apr)?1\$[^$]*\$[./A-Za-z\d]{22}$/,
  sha256Crypt: /^\$5\$(?:rounds=\d+\$)?[^$]{0,16}\$[./A-Za-z\d]{43}$/,
  sha512Crypt: /^\$6\$(?:rounds=\d+\$)?[^$]{0,16}\$[./A-Za-z\d]{86}$/,
  bcrypt: /^\$2[aby]\$(?:0[4-9]|[12]\d)\$[./A-Za-z\d]{53}$/,
  desCrypt: /^[./\w]{13}$/,
};
export type HashKind = keyof typeof FORMS;

/** Undefined for a hash that is damaged or of an unknown kind, which no password matches. */
export function hashKind(hash: string): HashKind | undefined {
  return (Object.keys(FORMS) as HashKind[]).find((kind) => FORMS[kind].test(hash));
}

/** One such hash closes its route. */
export function isTooSlow(hash: string): boolean {
  const [, cost = 0, rounds = 0] = /^\$(?:2[aby]\$(\d+)|[56]\$rounds=(\d+))/.exec(hash) ?? [];
  return Number(cost) > MAX_BCRYPT_COST || Number(rounds) > MAX_SHA_ROUNDS;
}
