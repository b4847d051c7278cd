import { entryId, push, sessionClaim, type Push, type SessionClaim } from '@holdfast/config';
import { z } from 'zod';
import { Refusal } from '../refusal.ts';

/** Hashing recurses into an entry. Real ones are nested about eight deep. */
const MAX_DEPTH = 32;

const compiledPush = z.compile(push);
const pageQuery = z.object({ from: z.coerce.number().int().min(0).default(0) });

function parse<T>(schema: z.ZodType<T>, body: unknown): T {
  const result = schema.safeParse(body);
  if (result.success) return result.data;
  const reasons = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
  throw new Refusal('bad-request', reasons.join('; '));
}

/** Why a value could not be hashed, saved and read back as it is. */
function flawIn(value: unknown, depth = 0): string | undefined {
  if (value === undefined) return 'the value is missing; use null to remove an entry';
  if (typeof value === 'number' && !Number.isFinite(value)) return 'a number is too large';
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth === MAX_DEPTH) return `the value is nested more than ${MAX_DEPTH} deep`;
  for (const name in value) {
    const flaw = flawIn((value as Record<string, unknown>)[name], depth + 1);
    if (flaw !== undefined) return flaw;
  }
  return undefined;
}

export function readClaim(body: unknown): SessionClaim {
  return parse(sessionClaim, body);
}

export function readPageStart(query: unknown): number {
  return parse(pageQuery, query).from;
}

/** Checks a push's envelope. What its entries mean is judged later, each on its own. */
export function readPush(body: unknown): Push {
  const parsed = parse(compiledPush, body);
  const seen = new Set<string>();
  for (const [index, change] of parsed.changes.entries()) {
    const id = entryId(change);
    let flaw = flawIn(change[2]);
    if (change[0].includes('/')) flaw = "a table's name has no slash";
    if (seen.has(id)) flaw = 'an earlier change names the same entry';
    if (flaw !== undefined) throw new Refusal('bad-request', `changes.${index}: ${flaw}`);
    seen.add(id);
  }
  return parsed;
}
