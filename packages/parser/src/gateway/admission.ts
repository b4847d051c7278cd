import { ipAddress } from '@holdfast/config';
import type { Problem } from '../contract.ts';
import type { Reader } from '../engine/index.ts';
import { resolveParameters, type Parameters } from '../fleet-config/index.ts';
import { Field } from './field.ts';
import { gatewayClasses, type Gateway } from './resources.ts';

/** An entry without a value asks for any address, which is what a Gateway gets anyway. */
export function requestedAddresses({ spec }: Gateway): {
  addresses: string[];
  problems: Problem[];
} {
  const field = new Field('spec.addresses');
  const addresses = (spec.addresses ?? []).flatMap(({ type = 'IPAddress', value }, position) => {
    if (type === 'IPAddress' && (!value || ipAddress.validate(value))) return value || [];
    field
      .at(position)
      .report(
        'UnsupportedAddress',
        'only IP addresses can be asked for',
        'Give one of type IPAddress, or remove the entry.',
      );
    return [];
  });
  return { addresses, problems: field.problems };
}

export function parametersOf(read: Reader, { namespace, spec }: Gateway): Parameters {
  const classRef = read.get(gatewayClasses, spec.gatewayClassName)?.spec.parametersRef;
  return { of: 'Gateway', namespace, classRef, ownRef: spec.infrastructure?.parametersRef };
}

/** Why a Gateway is refused as a whole. Proxies that it already has go on serving its routes. */
export function gatewayRefusals(read: Reader, gateway: Gateway): Problem[] {
  const { problems } = resolveParameters(read, parametersOf(read, gateway));
  return [...problems, ...requestedAddresses(gateway).problems];
}
