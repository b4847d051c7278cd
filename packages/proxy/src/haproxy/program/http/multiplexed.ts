import type { Settings } from '@holdfast/config';

/** Holds for a request that is one of many streams on its client's connection. */
export function multiplexedTest({ http3 }: Settings): string {
  return `fc_http_major ${http3 ? 'ge' : 'eq'} 2`;
}
