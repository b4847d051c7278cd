import { ProxyConfig, type RawChange } from '@holdfast/config';
import fc from 'fast-check';

const change = fc.tuple(
  fc.constantFrom('routes', 'backends', 'newer'),
  fc.constantFrom('a', 'b', 'commit 0', 'line\nbreak', '\u2028', '\ud800', 'ключ'),
  fc.option(
    fc.dictionary(
      fc.constantFrom('x', 'y'),
      fc.oneof(fc.integer(), fc.string({ unit: 'binary' })),
      {
        noNullPrototype: true,
      },
    ),
  ),
);

const hosts = fc.subarray(['a.test', 'b.test']).map((patterns) => ({
  hosts: patterns.map((pattern) => ({ table: 'main', pattern })),
}));
const hostListChange = fc.tuple(
  fc.constant('hostLists'),
  fc.constantFrom('a', 'b'),
  fc.option(hosts),
);

/** A run of commits, each leading on from the one before. */
export const history = fc
  .array(
    fc.array(fc.oneof({ arbitrary: change, weight: 3 }, { arbitrary: hostListChange, weight: 1 }), {
      maxLength: 5,
    }),
    { minLength: 1, maxLength: 8 },
  )
  .map((batches) => {
    const config = new ProxyConfig<RawChange>();
    return batches.map((batch) => ({ changes: config.apply(batch), hash: config.hash }));
  });
