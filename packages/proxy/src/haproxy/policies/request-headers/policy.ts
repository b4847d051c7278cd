// `requestHeaders`, `rewrite.host` and `templatedHeaders.request`.
import { isDeepStrictEqual } from 'node:util';
import { headerNames } from '@holdfast/config';
import {
  isTemplated,
  namedEditRules,
  namedEdits,
  netEdits,
  plainEdits,
  templatedEdits,
  type HeaderEdit,
} from '../header-edits.ts';
import { every, HAS_PLAIN_NAMES, LEAVE_TO_LUA, type Client, type Policy } from '../policy.ts';

type Field = 'edits' | 'lookalikes' | 'nginx' | 'forwardedFor';

const setTo = (name: string, from: 'clientAddress' | 'scheme'): HeaderEdit => ({
  op: 'set',
  name,
  value: [{ from }],
});

/** What ingress-nginx does to every request. Each route of an adopted class has these. */
const NGINX_EDITS: readonly HeaderEdit[] = [
  setTo('x-real-ip', 'clientAddress'),
  setTo('x-forwarded-scheme', 'scheme'),
  setTo('x-scheme', 'scheme'),
  { op: 'del', name: 'x-original-forwarded-for' },
  { op: 'del', name: 'x-original-forwarded-host' },
  { op: 'del', name: 'proxy' },
];
const FORWARDED_FOR = setTo('x-forwarded-for', 'clientAddress');

/** Takes a group of edits out of `net` if all of them are in it. Gives the field of such a group. */
function take(net: Map<string, HeaderEdit>, group: readonly HeaderEdit[]): '' | undefined {
  if (!group.every((edit) => isDeepStrictEqual(net.get(edit.name), edit))) return undefined;
  for (const { name } of group) net.delete(name);
  return '';
}

/** The `sanitise` phase removes these, unless a trusted proxy sent them. */
const FORGEABLE = /^x-(?:real-ip|forwarded-)/;

function standingLine(edit: HeaderEdit, { address, scheme, mayBeForwarded }: Client): string {
  if (edit.op === 'del') return `http-request del-header ${edit.name}`;
  const isScheme = isDeepStrictEqual(edit, setTo(edit.name, 'scheme'));
  const op = FORGEABLE.test(edit.name) && !mayBeForwarded ? 'add' : 'set';
  return `http-request ${op}-header ${edit.name} ${isScheme ? scheme : `%[var(${address})]`}`;
}

export const requestHeaders: Policy<readonly HeaderEdit[], Field> = {
  name: 'request-headers',
  phase: 'transform',
  features: ['requestHeaders', 'rewrite', 'templatedHeaders', 'dropUnderscoreHeaders'],
  select(entries) {
    const edits = [
      ...every(entries, 'requestHeaders').flatMap(plainEdits),
      ...every(entries, 'rewrite').flatMap(({ host }): HeaderEdit[] =>
        host === undefined ? [] : [{ op: 'set', name: 'host', value: host }],
      ),
      ...every(entries, 'templatedHeaders').flatMap(({ request }) => templatedEdits(request)),
    ];
    return edits.length > 0 ? [edits] : [];
  },
  // Backends trust templated headers, so a client's other spellings of their names are removed.
  step: (edits) => ({ edits, guarded: headerNames(edits.filter(isTemplated)) }),
  readsOriginal: (edits) => edits.some(isTemplated),
  native: {
    fields: ['edits', 'lookalikes', 'nginx', 'forwardedFor'],
    compile([edits = []], entries) {
      const net = netEdits(edits);
      if (!net) return undefined;
      const [nginx, forwardedFor] = [take(net, NGINX_EDITS), take(net, [FORWARDED_FOR])];
      const named = namedEdits([...net.values()]);
      const mayMeetLookalikes =
        edits.some(isTemplated) && every(entries, 'dropUnderscoreHeaders').length === 0;
      const lookalikes = mayMeetLookalikes ? '' : undefined;
      return (
        named && {
          ...named,
          fields: { ...named.fields, nginx, forwardedFor, lookalikes },
          readsClient: (nginx ?? forwardedFor) !== undefined,
        }
      );
    },
    rules(context) {
      const { has, client } = context;
      const { admit, fallback, edit } = namedEditRules('request', context);
      return [
        { group: 'named', admit, fallback, transform: edit },
        {
          group: 'adopted',
          transform: [
            ...NGINX_EDITS.map((each) => `${standingLine(each, client)} if ${has('nginx')}`),
            // With no trusted proxies, the `sanitise` phase has already set it so.
            ...(client.mayBeForwarded
              ? [`${standingLine(FORWARDED_FOR, client)} if ${has('forwardedFor')}`]
              : []),
          ],
        },
        { admit: [`${LEAVE_TO_LUA} if ${has('lookalikes')} !{ ${HAS_PLAIN_NAMES} }`] },
      ];
    },
  },
};
