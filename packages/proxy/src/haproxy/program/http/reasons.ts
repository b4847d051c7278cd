// Why the proxy itself answered. Lua names the policy or the action in `txn.reason`. Whatever is left
// was HAProxy's answer or a native rule's, and its status tells.
import { ID_LENGTH } from '../../routing/ids.ts';
import { mapArgument } from './context.ts';
import { RELAY_FAILED, RELAY_REFUSED, type RelayContext } from './relay.ts';

export const UPSTREAM_STATUS = 'txn.upstream_status';

export const NOTE_UPSTREAM_STATUS = `http-response set-var(${UPSTREAM_STATUS}) status unless { var(${RELAY_FAILED}) -m found }`;

const BY_STATUS = {
  'https-redirect': '301 308',
  'bad-request': '400',
  'no-route': '404',
  'client-timeout': '408',
  'body-limit': '413',
  misdirected: '421',
  'client-left': '499',
  'bad-response': '502',
  timeout: '504',
  loop: '508',
};

export function reasonLines(context: RelayContext): string[] {
  const { slotMap } = context;
  const hasService = `{ 'var(txn.backend),bytes(0,${ID_LENGTH}),map_str(${mapArgument(context, 'sources')})' -m found }`;
  const backend = slotMap === undefined ? 'be_name' : `var(txn.backend),map_str(${slotMap})`;
  const because = (reason: string, condition: string): string =>
    `http-after-response set-var(txn.reason) str(${reason}) if ${condition} !explained`;
  return [
    `acl explained var(txn.reason) -m found`,
    `acl explained status,sub(${UPSTREAM_STATUS}) eq 0`,
    ...Object.entries(BY_STATUS).map(([reason, statuses]) =>
      because(reason, `{ status ${statuses} }`),
    ),
    because('closed', `{ status 503 } !${hasService}`),
    because('no-endpoints', `{ status 503 } !{ ${backend},nbsrv gt 0 }`),
    because(
      'connect-failed',
      `{ status 503 } { srv_name -m found } !{ var(${RELAY_REFUSED}) -m found }`,
    ),
    because('over-budget', '{ status 503 }'),
    because('error', 'TRUE'),
  ];
}
