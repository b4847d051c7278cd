// Tells an object that is past its namespace's budget what fills that budget. These figures change with
// the namespace's other objects, so they are added when a problem is read, and translate nothing again.
import type { Kind, Problem } from '../contract.ts';
import { describeRef } from '../describe-ref.ts';
import { objectRef } from './resource.ts';

export interface Size {
  readonly matches: number;
  readonly bytes: number;
}

interface User {
  readonly kind: Kind;
  readonly key: string;
  readonly size: Size;
}

const MOST_NAMED = 3;

/** Whole numbers, so that a small edit in the namespace seldom makes a new Event. */
const percent = (amount: number, limit: number): number => Math.ceil((100 * amount) / limit);

/** Of equal `users`, the first are named. */
export function describeUsage(total: Size, limit: Size, users: readonly User[]): string {
  const ofMatches = percent(total.matches, limit.matches);
  const ofBytes = percent(total.bytes, limit.bytes);
  const fuller = ofMatches >= ofBytes ? 'matches' : 'bytes';
  const largest = users
    .toSorted((a, b) => b.size[fuller] - a.size[fuller])
    .slice(0, MOST_NAMED)
    .map(
      ({ kind, key, size }) =>
        `${describeRef(objectRef(kind, key))} (${percent(size[fuller], limit[fuller])}%)`,
    );
  return `The namespace asks for ${ofMatches}% of those matches and ${ofBytes}% of those bytes. The most ${fuller} go to ${largest.join(', ')}`;
}

export function withUsage(problem: Problem, usage: string): Problem {
  const { message, cause } = problem;
  return {
    ...problem,
    message: `${message}. ${usage}`,
    ...(cause && { cause: `${cause}. ${usage}` }),
    fix: 'Make those smaller, or move routes to another namespace.',
  };
}
