import type { Kind, Problem, Reason, Subject } from '../contract.ts';

/** Why a reference cannot be used. Its holder knows the field, and makes a `Problem` of it. */
export interface Refusal<R extends Reason = Reason> extends Pick<
  Problem,
  'subject' | 'message' | 'fix'
> {
  readonly reason: R;
}

export type Resolved<T, R extends Reason = Reason> =
  | { readonly value: T; readonly refusal?: undefined }
  | { readonly value?: undefined; readonly refusal: Refusal<R> };

export function refuse<R extends Reason>(
  reason: R,
  message: string,
  fix: string,
  subject?: Subject,
): { refusal: Refusal<R> } {
  return { refusal: { reason, ...(subject && { subject }), message, fix } };
}

interface Named {
  readonly namespace: string;
  readonly name: string;
}

export function about(kind: Kind, { namespace, name }: Named): Subject {
  return { object: { kind, namespace, name } };
}

export function aboutMissing(kind: Kind, named: Named): Subject {
  return { ...about(kind, named), missing: true };
}

/** A field, perhaps with what any problem at that field is about. */
export type Place = string | Required<Pick<Problem, 'field' | 'subject'>>;

/** The field and the subject of a problem at this place, which is also about `subject`. */
export function placed(place: Place, subject?: Subject): Pick<Problem, 'field' | 'subject'> {
  return typeof place === 'string'
    ? { field: place, ...(subject && { subject }) }
    : { field: place.field, subject: { ...place.subject, ...subject } };
}

export function closes(
  what: 'the routes' | 'its location',
  cause: string,
): Pick<Problem, 'message' | 'cause'> {
  return { message: `closes ${what}: ${cause}`, cause };
}

/** A user's text as it appears in a message: on one line, and never very long. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text);
}
