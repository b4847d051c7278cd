// Address lists, basic auth and forward auth. Only the lists have native rules.
import {
  headerNames,
  type Access,
  type BasicAuth,
  type ForwardAuth,
  type User,
} from '@holdfast/config';
import { onceEach } from '../../wanted/collections.ts';
import type { Fields } from '../../routing/documents.ts';
import { backendId, hashId } from '../../routing/ids.ts';
import { rangeBounds } from '../../routing/ranges.ts';
import { every, LEAVE_TO_LUA, type Policy } from '../policy.ts';
import { pathAndQuery } from '../request-target.ts';
import { verdicts } from './verdicts.ts';

/** A step of its own, since thousands of policies may share one password file. */
const usersStep = onceEach((users: readonly User[]): Fields => ({
  // Of two users with one name, the first counts.
  users: Object.fromEntries(users.toReversed().map((user) => [user.name, hashId(user)])),
}));

function basicAuth({ realm }: BasicAuth): Fields {
  return { challenge: `Basic realm="${realm.replace(/["\\]/g, '\\$&')}"` };
}

function forwardAuth(check: ForwardAuth): Fields {
  return {
    ...check,
    names: headerNames(check.headers),
    backend: backendId(check.backend),
    target: pathAndQuery(check.target),
    copyHeaders: headerNames(check.copyHeaders),
  };
}

const checksStep = onceEach((setting: Access): Fields => ({
  deny: setting.deny && rangeBounds(setting.deny),
  allow: setting.allow && rangeBounds(setting.allow),
  basicAuth: setting.basicAuth && basicAuth(setting.basicAuth),
  forwardAuth: setting.forwardAuth && forwardAuth(setting.forwardAuth),
  any: setting.satisfy === 'any',
}));

export function authenticates(setting: Access | undefined): boolean {
  return setting?.basicAuth !== undefined || setting?.forwardAuth !== undefined;
}

export const access: Policy<Access, 'verdicts'> = {
  name: 'access',
  phase: 'admit',
  features: ['access'],
  select: (entries) => every(entries, 'access'),
  step: (setting) =>
    setting.basicAuth
      ? [usersStep(setting.basicAuth.users ?? []), checksStep(setting)]
      : checksStep(setting),
  readsOriginal: () => true,
  native: {
    fields: ['verdicts'],
    compile(settings) {
      if (settings.some(authenticates)) return undefined;
      const table = verdicts(settings);
      return table && { fields: { verdicts: table.id }, contents: [table], readsClient: true };
    },
    rules: ({ has, value, inValues, client }) => ({
      admit: [
        `acl address_admitted '${value('verdicts')},concat(/,${client.addressKey}),${inValues}' -m bool`,
        `${LEAVE_TO_LUA} if ${has('verdicts')} !address_admitted`,
      ],
    }),
  },
};
