// The annotations of an Ingress that also apply to its neighbours on a host.
import type { FleetId } from '../../contract.ts';
import type { SecretRef } from '../../core/index.ts';
import { memo, type Reader } from '../../engine/index.ts';
import { ingresses } from '../ingresses.ts';
import { admit } from './admission.ts';
import type { Snippet } from './snippets/snippet.ts';
import type { Values } from './table/index.ts';
import type { Text } from './variables.ts';

export interface ClientCheck {
  readonly demand: {
    readonly secret: SecretRef;
    readonly mode: NonNullable<Values['auth-tls-verify-client']>;
    readonly subject: string | undefined;
  };
  readonly errorPage: Text | undefined;
  readonly passCertificate: boolean;
}

export function clientCheck(namespace: string, values: Values): ClientCheck | undefined {
  const ref = values['auth-tls-secret'];
  if (!ref) return undefined;
  return {
    demand: {
      secret: { namespace: ref.namespace ?? namespace, name: ref.name },
      mode: values['auth-tls-verify-client'] ?? 'on',
      subject: values['auth-tls-match-cn'],
    },
    errorPage: values['auth-tls-error-page'],
    passCertificate: values['auth-tls-pass-certificate-to-upstream'] ?? false,
  };
}

interface HostWide {
  readonly client?: ClientCheck;
  readonly snippet?: Snippet;
}

const hostWide = memo(
  ({ fleet, owner }: { fleet: FleetId; owner: string }) => `${fleet} ${owner}`,
  (read, { fleet, owner }): HostWide => {
    const ingress = read.get(ingresses, owner);
    if (!ingress) return {};
    const { values } = admit(read, fleet, ingress);
    const client = clientCheck(ingress.source.namespace, values);
    return { client, snippet: values['server-snippet'] };
  },
);

/** `owner` is the key of an Ingress, or empty for none. */
export function hostWideOf(read: Reader, fleet: FleetId, owner: string): HostWide {
  return owner ? hostWide(read, { fleet, owner }) : {};
}
