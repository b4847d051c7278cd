// `timeouts` and `idleTimeout`. HAProxy has no deadlines, only limits on silence, which the rules of
// program/http/timeouts.ts apply. So a deadline is checked when the response comes.
import { CLIENT_TIMEOUT_LINES, NO_LIMIT_MS } from '../../program/http/timeouts.ts';
import { last, type Policy } from '../policy.ts';

/** In milliseconds. */
type Timeouts = Readonly<Record<'silence' | 'tunnel' | 'deadline', number | undefined>>;

/** ingress-nginx's default for both, which most routes of an adopted class therefore have. */
const USUAL_MS = 60_000;

function isUsual({ silence, tunnel, deadline }: Timeouts): boolean {
  return silence === USUAL_MS && tunnel === USUAL_MS && deadline === undefined;
}

export const timeouts: Policy<Timeouts, keyof Timeouts | 'usual'> = {
  name: 'timeouts',
  // So that the time for asking an auth server counts.
  phase: 'admit',
  features: ['timeouts', 'idleTimeout'],
  select(entries) {
    const [idle] = last(entries, 'idleTimeout');
    const [{ request, backendRequest } = {}] = last(entries, 'timeouts');
    const limits = [request, backendRequest].filter((limit) => limit !== undefined);
    const tunnel = idle && Math.min(NO_LIMIT_MS, idle);
    const silence =
      limits.length > 0 ? Math.min(NO_LIMIT_MS, ...limits.filter((ms) => ms > 0)) : tunnel;
    return silence ? [{ silence, tunnel, deadline: request === 0 ? undefined : request }] : [];
  },
  step: (setting) => setting,
  readsOriginal: () => false,
  native: {
    fields: ['silence', 'tunnel', 'deadline', 'usual'],
    compile([fields]) {
      if (fields && isUsual(fields)) return { fields: { usual: '' } };
      return fields && { fields, ...(fields.deadline && { response: 'replaces' }) };
    },
    rules: ({ has, value, settings }) => [
      {
        group: 'adopted',
        transform: [`http-request set-var(txn.tunnel_timeout) int(${USUAL_MS}) if ${has('usual')}`],
      },
      {
        transform: [
          ...(settings.timeouts.idle === USUAL_MS
            ? []
            : [`http-request set-var(txn.timeout) int(${USUAL_MS}) if ${has('usual')}`]),
          `http-request set-var(txn.timeout) ${value('silence')} if ${has('silence')}`,
          `http-request set-var(txn.tunnel_timeout) ${value('tunnel')} if ${has('tunnel')}`,
          `http-request set-var(txn.began) date(0,ms) if ${has('deadline')}`,
          ...CLIENT_TIMEOUT_LINES,
        ],
        respond: [
          `acl timed date(0,ms),sub(txn.began),set-var(txn.took) -m found`,
          `acl in_time ${value('deadline')},sub(txn.took) -m int ge 0`,
          `http-response return status 504 if ${has('deadline')} timed !in_time`,
        ],
      },
    ],
  },
};
