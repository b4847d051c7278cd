// HAProxy compresses in a filter, which costs every request of the backend that has it. So only the
// requests that may get a compressed answer go through such a backend, on their way to the relay.
import { COMPRESSING_BACKEND } from '../../names.ts';
import { last, type Policy } from '../policy.ts';

/** Event streams are left out, since compression would hold their events back. */
const TYPES = [
  ...['html', 'plain', 'css', 'csv', 'calendar', 'javascript', 'markdown', 'xml', 'yaml'].map(
    (name) => `text/${name}`,
  ),
  ...['javascript', 'wasm', 'yaml', 'json', 'xml'].map((name) => `application/${name}`),
  ...['geo', 'graphql-response', 'hal', 'ld', 'manifest', 'problem', 'vnd.api'].map(
    (name) => `application/${name}+json`,
  ),
  ...['atom', 'rss', 'soap', 'xhtml'].map((name) => `application/${name}+xml`),
  'image/svg+xml',
];

export const COMPRESSION_LINES = [
  'filter compression',
  'compression algo gzip',
  `compression type ${TYPES.join(' ')}`,
];

export const compression: Policy<boolean, 'gzip'> = {
  name: 'compression',
  phase: 'choose',
  features: ['compression'],
  select: (entries) => last(entries, 'compression').filter((enabled) => enabled),
  step: () => ({}),
  readsOriginal: () => false,
  native: {
    fields: ['gzip'],
    compile: () => ({ fields: { gzip: '' } }),
    rules: ({ has }) => ({
      group: 'costly',
      transform: [
        'acl takes_gzip req.fhdr(accept-encoding) -m sub -i gzip',
        // The relay speaks HTTP/1.1, and passes on neither upgrades nor gRPC's trailers.
        'acl is_stream req.fhdr(upgrade) -m found',
        'acl is_stream req.fhdr(content-type) -m beg application/grpc',
        `http-request set-var(txn.relayed) var(txn.backend) if ${has('gzip')} takes_gzip !is_stream`,
        `http-request set-var(txn.backend) str(${COMPRESSING_BACKEND}),set-var(txn.detour) if ${has('gzip')} { var(txn.relayed) -m found }`,
      ],
    }),
  },
  support: { constants: { COMPRESSING_BACKEND } },
};
