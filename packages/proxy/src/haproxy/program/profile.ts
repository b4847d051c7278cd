import { RETRIABLE_CODES, type Policies, type Settings } from '@holdfast/config';
import { backendLines } from '../routing/index.ts';

export type Retry = NonNullable<Policies['retry']>;

/** What HAProxy fixes per backend. Each profile has a pool of backends, called slots, of its own. */
export interface Profile {
  /** Says all that `lines` does, so that a running pool is recognised by its name. */
  readonly name: string;
  readonly minSpares: number;
  lines(settings: Settings): string[];
}

function balancing(retries: number, conditions: readonly (string | number)[]): string[] {
  return [
    'balance roundrobin',
    `retries ${retries}`,
    'option redispatch 1',
    `retry-on ${['conn-failure', ...conditions].join(' ')}`,
  ];
}

function httpLines(): string[] {
  return ['mode http', 'http-reuse always', ...backendLines()];
}

export const HTTP_PROFILE: Profile = {
  name: 'http',
  minSpares: 128,
  lines: () => [
    ...httpLines(),
    // A backend may close an idle connection just as it is reused. Only some requests can be resent.
    ...balancing(3, ['empty-response']),
    'http-request disable-l7-retry unless { method GET HEAD OPTIONS PUT DELETE TRACE }',
  ],
};

export const TCP_PROFILE: Profile = {
  name: 'tcp',
  minSpares: 32,
  lines: () => ['mode tcp', ...balancing(3, [])],
};

export function retryProfile({ attempts, codes }: Retry): Profile {
  const sorted = RETRIABLE_CODES.filter((code) => codes.includes(code));
  return {
    name: ['retry', attempts, ...sorted].join('-'),
    minSpares: 16,
    lines: ({ timeouts }) => [
      ...httpLines(),
      ...balancing(attempts, ['empty-response', ...sorted]),
      // Only a request that has arrived whole can be sent again. A stream has no length to wait for.
      `http-request wait-for-body time ${timeouts.idle} if { req.hdr(content-length) -m found }`,
    ],
  };
}

/** Why HAProxy cannot follow a retry policy, if it cannot. */
export function retryRefusal({ codes, backoff }: Retry): string | undefined {
  if (backoff) return 'policies.retry.backoff: HAProxy cannot wait between attempts; leave it out';
  if (codes.every((code) => RETRIABLE_CODES.includes(code))) return undefined;
  return `policies.retry.codes: HAProxy can retry only on ${RETRIABLE_CODES.join(', ')}`;
}
