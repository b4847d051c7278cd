// JWT and OIDC. The helper judges each token or session once (../../logins), and Lua notes those that
// it admits in a map. Native rules then know them by a digest, for as long as the helper said:
//
//   digest of the credential and the login's id  →  1767139230&x-user=YW5u&x-groups=
//
// That is the time at which the note ends, and each header of the login with its value in base64.
import { comparablePath, identityHeaders, type Login } from '@holdfast/config';
import { SEEN_MAP } from '../../names.ts';
import { byVersion, fromVersion } from '../../program/section.ts';
import { fixedContent } from '../../routing/contents.ts';
import { hex, loginId } from '../../routing/ids.ts';
import { isListable } from '../../routing/listed-names.ts';
import { END_OF_PATH } from '../../routing/path-keys.ts';
import { DECODE } from '../native-values.ts';
import {
  COUNT_UNLISTED,
  every,
  HAS_PLAIN_NAMES,
  LEAVE_TO_LUA,
  type Policy,
  type RuleContext,
} from '../policy.ts';
import { claimsForLimits } from '../rate-limits/policy.ts';

/** For the `param` converter. */
const NATIVE_FROM = '2.8';

type Field = 'id' | 'token' | 'session' | 'headers';

function headersOf({ jwt, oidc }: Login): string[] {
  return [...identityHeaders(jwt, oidc), ...(oidc?.forwardsAccessToken ? ['authorization'] : [])];
}

function admitRules({ has, value, inValues, names }: RuleContext<Field>): string[] {
  const looksUp = (header: string, variable: string): string =>
    `'req.fhdr(${header},1),concat(/,txn.login),sha2,base64,set-var(${variable}),map_str(${SEEN_MAP}),set-var(txn.identity)' -m found`;
  const isValid = 'reads_expiry { date,sub(txn.expires) lt 0 } identity_listed cannot_be_forged';
  const ways = [
    `!${has('id')}`,
    `${has('token')} !repeats_token reads_login knows_token ${isValid}`,
    `${has('session')} !sends_token !repeats_cookies !own_path reads_login binds_host knows_session ${isValid}`,
  ];
  return byVersion(
    NATIVE_FROM,
    [
      'acl sends_token req.fhdr(authorization) -m found',
      'acl repeats_token req.fhdr(authorization,2) -m found',
      'acl repeats_cookies req.fhdr(cookie,2) -m found',
      `acl own_path '${value('session')},concat(,txn.key),${inValues}' -m found`,
      `acl reads_login ${value('id')},set-var(txn.login) -m found`,
      'acl binds_host req.fhdr(host),concat(/,txn.login),set-var(txn.login) -m found',
      `acl knows_token ${looksUp('authorization', 'txn.token_key')}`,
      `acl knows_session ${looksUp('cookie', 'txn.session_key')}`,
      "acl reads_expiry 'var(txn.identity),field(1,&),set-var(txn.expires)' -m found",
      `acl identity_listed var(txn.identity) -m reg '^[0-9]+(?:&(?:${names.join('|')})=[^&]*)*$'`,
      // Lua removes lookalikes of the headers that the login sets, if it sets any.
      `acl cannot_be_forged ${HAS_PLAIN_NAMES}`,
      "acl cannot_be_forged var(txn.identity) -m reg '^[0-9]+$'",
      `${LEAVE_TO_LUA} unless ${ways.join(' || ')}`,
    ],
    [`${LEAVE_TO_LUA} if ${has('id')}`],
  );
}

function headerRules({ has, names }: RuleContext<Field>): string[] {
  const rules = names.flatMap((name) => {
    const encoded = `var(txn.identity),param(${name})`;
    return [
      `http-request del-header ${name} if ${has('headers')} { var(txn.identity) -m sub '&${name}=' }`,
      `http-request add-header ${name} %[${encoded},${DECODE}] if ${has('headers')} { ${encoded} -m len gt 0 }`,
    ];
  });
  return rules.length > 0 ? fromVersion(NATIVE_FROM, rules) : [];
}

export const login: Policy<Login & { claims: string[] }, Field> = {
  name: 'login',
  phase: 'admit',
  features: ['login', 'rateLimits'],
  select: (entries) =>
    every(entries, 'login').map((one) => ({ ...one, claims: claimsForLimits(entries) })),
  step: ({ claims, ...setting }) => ({
    id: loginId(setting),
    claims: JSON.stringify(claims),
    token: setting.jwt && (setting.jwt.source ?? { from: 'bearer' }),
    session: setting.oidc && {
      id: setting.oidc.id,
      callbackPath: comparablePath(setting.oidc.callbackPath),
      logoutPath: comparablePath(setting.oidc.logoutPath),
    },
  }),
  readsOriginal: () => true,
  native: {
    fields: ['id', 'token', 'session', 'headers'],
    compile(_settings, entries) {
      const [sole, ...others] = every(entries, 'login');
      if (!sole || others.length > 0 || sole.jwt?.source) return undefined;
      const names = headersOf(sole);
      if (!names.every(isListable)) return undefined;
      const { jwt, oidc } = sole;
      const paths = oidc ? [oidc.callbackPath, oidc.logoutPath] : [];
      const ownPaths = fixedContent(
        paths.map((path) => [hex(comparablePath(path)) + END_OF_PATH, '1']),
      );
      const fields = {
        id: loginId(sole),
        token: jwt && '',
        session: oidc && ownPaths.id,
        headers: names.length > 0 ? '' : undefined,
      };
      return { fields, contents: [ownPaths], names };
    },
    rules: (context) => [
      // As in Lua, a route's own changes of headers come after these.
      { group: 'named', transform: headerRules(context) },
      {
        group: 'costly',
        admit: admitRules(context),
        fallback: fromVersion(NATIVE_FROM, [
          `${COUNT_UNLISTED} if { var(txn.identity) -m found } !identity_listed`,
        ]),
      },
    ],
  },
  support: { constants: { SEEN_MAP } },
};
