import type { Answer, OpenQuestion } from '../wanted/questions.ts';
import { inspectCertificate } from './backend-identity.ts';
import { addressesOf, usableAddresses } from './dns.ts';
import { takesExtendedConnect } from './extended-connect.ts';
import { checkHealth } from './health.ts';
import { StreamLoops, type StreamPort } from './stream-loops.ts';

/** Rejects when there is no answer to be had just now. The last one then stands. */
export type Answerer = (open: OpenQuestion) => Promise<Answer>;

export function askNetwork(
  streamPortsOf: (backend: string) => StreamPort[],
  serviceHost: string | undefined,
): Answerer {
  const loops = new StreamLoops(serviceHost);
  return async (open) => {
    const { question, asker } = open;
    switch (question.kind) {
      case 'addresses':
        return usableAddresses(await addressesOf(question.name));
      case 'certificate':
        return inspectCertificate(question, question.identity);
      case 'extendedConnect':
        return (await takesExtendedConnect(question)) || undefined;
      case 'health':
        return checkHealth(open, question);
      case 'streamLoop':
        return loops.find(question.endpoints, streamPortsOf(asker.backend));
    }
  };
}
