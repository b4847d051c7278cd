// Policies and endpoints, which a route's details and a request's way both show.
import type { Source, UnwellEndpoint } from '@holdfast/config';
import type { Destination, PolicyPart } from '@holdfast/model';
import type { JSX } from 'preact';
import { count, qualifiedName } from '../words.ts';
import { Status } from './basics.tsx';

const LISTED_ENDPOINTS = 12;

/** For each Service's port, why a proxy leaves out each address that it does. */
export type Health = ReadonlyMap<string, ReadonlyMap<string, UnwellEndpoint['why']>>;

export function servicePort(service: Source): string {
  return `${qualifiedName(service)}:${service.section ?? ''}`;
}

export function healthOf(unwell: readonly UnwellEndpoint[] = []): Health {
  const health = new Map<string, Map<string, UnwellEndpoint['why']>>();
  for (const { backend, endpoint, why } of unwell) {
    const ofService = health.get(servicePort(backend)) ?? new Map<string, typeof why>();
    health.set(servicePort(backend), ofService.set(endpoint, why));
  }
  return health;
}

export function Policies({ parts }: { readonly parts: readonly PolicyPart[] }): JSX.Element {
  return (
    <ul class="policies">
      {parts.map(({ field, setting = field, does, from }, index) => (
        <li key={index}>
          <span class="does">{does}</span>
          <small class="muted">
            <span class="mono">{setting}</span> of {from}
          </small>
        </li>
      ))}
    </ul>
  );
}

interface BackendProps extends Pick<Destination, 'percent' | 'service' | 'endpoints' | 'policies'> {
  readonly protocol?: string;
  readonly tls: boolean;
  readonly endpointsKnown: boolean;
  readonly health: Health;
}

export function Backend(props: BackendProps): JSX.Element {
  const { percent, service, protocol, tls, endpoints = [], policies = [], health } = props;
  if (!service) return <Status tone="bad">{percent}% fail: the reference is not valid</Status>;
  const unwell = health.get(servicePort(service));
  const addresses = endpoints
    .map(({ host, port }) => `${host.includes(':') ? `[${host}]` : host}:${port}`)
    .map((address) => ({ address, why: unwell?.get(address) }))
    .sort((a, b) => Number(a.why === undefined) - Number(b.why === undefined));
  const others = addresses.length - LISTED_ENDPOINTS;
  return (
    <div class="backend">
      <p>
        <strong>{servicePort(service)}</strong>{' '}
        <span class="muted">
          {percent}% · {protocol}
          {tls && ' over TLS'}
        </span>
      </p>
      <ul class="endpoints">
        {addresses.slice(0, LISTED_ENDPOINTS).map(({ address, why }) => (
          <li key={address}>
            <Status tone={why ? 'bad' : 'good'}>
              <span class="mono">{address}</span> <span class="muted">{why ?? 'ready'}</span>
            </Status>
          </li>
        ))}
        {others > 0 && <li class="muted">and {count(others, 'other')}</li>}
        {addresses.length === 0 && (
          <li>
            {props.endpointsKnown ? (
              <Status tone="bad">No ready endpoints</Status>
            ) : (
              <Status tone="muted">Its endpoints are not in the files</Status>
            )}
          </li>
        )}
      </ul>
      {policies.length > 0 && <Policies parts={policies} />}
    </div>
  );
}
