import type { RawObject } from '../contract.ts';
import { fetchedResource } from '../translation/index.ts';

type Data = Readonly<Record<string, string>>;

export interface Secret {
  readonly type: string;
  /** In base64, as the API has it. Read it with `secretText`. */
  readonly data: Data;
}

export const secrets = fetchedResource(
  'Secret',
  ({ type = 'Opaque', data }: RawObject & { type?: string; data?: Data | null }): Secret => ({
    type,
    data: data ?? {},
  }),
);

export function secretText({ data }: Secret, key: string): string | undefined {
  const encoded = Object.hasOwn(data, key) ? data[key] : undefined;
  return encoded ? new TextDecoder().decode(Buffer.from(encoded, 'base64')) : undefined;
}

export const configMaps = fetchedResource(
  'ConfigMap',
  ({ data }: RawObject & { data?: Data | null }): { readonly data: Data } => ({ data: data ?? {} }),
);
