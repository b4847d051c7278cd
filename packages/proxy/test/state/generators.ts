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

/** A run of commits, each leading on from the one before. */
export const history = fc
  .array(fc.array(change, { maxLength: 5 }), { minLength: 1, maxLength: 8 })
  .map((batches) => {
    const config = new ProxyConfig<RawChange>();
    return batches.map((batch) => ({ changes: config.apply(batch), hash: config.hash }));
  });
