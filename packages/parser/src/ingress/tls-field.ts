import type { Place } from '../core/index.ts';

/** A field under `spec.tls`. A problem there costs a certificate, and no route. */
export function tlsField(field: string): Place {
  return { field, subject: { part: 'tls' } };
}
