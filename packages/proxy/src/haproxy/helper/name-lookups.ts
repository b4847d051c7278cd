// The helper's DNS look-ups. Each holds one of a few threads until DNS answers or gives up. So all
// who want a name share one look-up, and the names that failed last time share half of the threads.
import { addressesOf, RESOLVER_THREADS } from '../lookups/dns.ts';
import { FairLimit } from '../lookups/fair-limit.ts';

const MAX_REMEMBERED_FAILURES = 4096;

const failed = new Set<string>();
const retries = new FairLimit(Math.ceil(RESOLVER_THREADS / 2), Infinity);
const underWay = new Map<string, Promise<string[]>>();

async function lookUpInTurn(host: string): Promise<string[]> {
  const ask = (): Promise<string[]> => addressesOf(host);
  try {
    return await (failed.delete(host) ? retries.run('', ask) : ask());
  } catch (error) {
    if (failed.size < MAX_REMEMBERED_FAILURES) failed.add(host);
    throw error;
  } finally {
    underWay.delete(host);
  }
}

export function lookUp(host: string): Promise<string[]> {
  const answer = underWay.get(host) ?? lookUpInTurn(host);
  underWay.set(host, answer);
  return answer;
}
