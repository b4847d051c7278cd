// `rewrite.path` and `templatedPath`.
import type { Template } from '@holdfast/config';
import { fromVersion } from '../../program/section.ts';
import { fixedContent } from '../../routing/contents.ts';
import { hex } from '../../routing/ids.ts';
import { END_OF_PATH, KEY_BYTES } from '../../routing/path-keys.ts';
import { DECODE, encodeValue, fitsNatively } from '../native-values.ts';
import { every, LEAVE_TO_LUA, type Policy } from '../policy.ts';
import { pathAndQuery } from '../request-target.ts';
import { plainChange, type PlainChange } from './change.ts';
import { swapsOfChange, swapsOfTemplate, type Swap } from './swaps.ts';

type Rewrite = Readonly<{ change: PlainChange }> | Readonly<{ template: Template }>;

/** No path is this long. */
const WHOLE_PATH = 2 ** 20;

/** Found by the request's path key. The value is how many bytes to cut, and what to put there. */
function entry({ start, rest, to }: Swap): [key: string, value: string] {
  return [
    hex(start) + (rest === 'none' ? END_OF_PATH : ''),
    `${rest === 'kept' ? start.length : WHOLE_PATH}:${encodeValue(to)}`,
  ];
}

export const path: Policy<Rewrite, 'swaps'> = {
  name: 'path',
  phase: 'transform',
  features: ['rewrite', 'templatedPath'],
  select: (entries) => [
    ...every(entries, 'rewrite').flatMap((each) =>
      each.path ? { change: plainChange(each.path) } : [],
    ),
    ...every(entries, 'templatedPath').map((template) => ({ template })),
  ],
  step: (rewrite) => ('change' in rewrite ? rewrite : pathAndQuery(rewrite.template)),
  readsOriginal: (rewrite) => 'template' in rewrite,
  native: {
    fields: ['swaps'],
    compile([rewrite, ...more]) {
      if (!rewrite || more.length > 0) return undefined;
      const swaps =
        'change' in rewrite ? swapsOfChange(rewrite.change) : swapsOfTemplate(rewrite.template);
      if (!swaps?.every(({ start, to }) => start.length < KEY_BYTES && fitsNatively(to))) return;
      const table = fixedContent(swaps.map(entry));
      return { fields: { swaps: table.id }, contents: [table] };
    },
    // `bytes` takes a variable from 2.9 on. Before that, `txn.swap` is never set.
    rules: ({ has, value, inValues }) => ({
      admit: [
        ...fromVersion('2.9', [
          `tcp-request content set-var(txn.swap) '${value('swaps')},concat(,txn.key),${inValues}' if ${has('swaps')}`,
        ]),
        `${LEAVE_TO_LUA} if ${has('swaps')} !{ var(txn.swap),field(1,:),set-var(txn.cut) -m found }`,
      ],
      transform: fromVersion('2.9', [
        `http-request set-path %[var(txn.swap),field(2,:),${DECODE}]%[path,bytes(txn.cut)] if ${has('swaps')}`,
      ]),
    }),
  },
};
