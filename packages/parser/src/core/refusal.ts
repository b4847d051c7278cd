import type { Problem } from '../contract.ts';

/** Why a reference cannot be used. Its holder knows the field, and makes a `Problem` of it. */
export interface Refusal<Reason extends string = string> extends Pick<Problem, 'message' | 'fix'> {
  readonly reason: Reason;
}

export type Resolved<T, Reason extends string> =
  | { readonly value: T; readonly refusal?: undefined }
  | { readonly value?: undefined; readonly refusal: Refusal<Reason> };

export function refuse<Reason extends string>(
  reason: Reason,
  message: string,
  fix: string,
): { refusal: Refusal<Reason> } {
  return { refusal: { reason, message, fix } };
}

/** A user's text as it appears in a message: on one line, and never very long. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text);
}
