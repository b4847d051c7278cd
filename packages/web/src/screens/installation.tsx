// The overview's cards about Holdfast itself.
import type { FleetView, KindView, ProxyView } from '@holdfast/manager/inspection';
import type { JSX } from 'preact';
import type { Installation, State } from '../api.ts';
import { linkTo } from '../location.ts';
import { Badge, Card, Prose, Status, type Tone } from '../parts/basics.tsx';
import { clockTime, count, duration, UNKNOWN } from '../words.ts';

const ROLE_TONES = { leader: 'good', standby: 'muted', unreachable: 'bad' } as const;
const STANDING_TONES = { in_sync: 'good', out_of_sync: 'warn', unreachable: 'bad' } as const;
const PLAN_TONES: Readonly<Record<string, Tone>> = {
  Complete: 'good',
  Applying: 'accent',
  Halted: 'bad',
  Invalid: 'bad',
  Unresolved: 'warn',
};

function staleness(leader: Installation['leader']): JSX.Element | false {
  return leader?.isCurrent === false && <Badge tone="warn">As of {clockTime(leader.atMs)}</Badge>;
}

export function Managers({ managers, managersError }: Installation): JSX.Element {
  const isLed = managers.some(({ role }) => role === 'leader');
  return (
    <Card title="Managers" aside={!isLed && <Badge tone="bad">No leader answers</Badge>}>
      <ul class="rows">
        {managers.map(({ name, role, version, trouble }) => (
          <li key={name}>
            <div class="spread">
              <Status tone={trouble && role !== 'unreachable' ? 'warn' : ROLE_TONES[role]}>
                <span class="mono">{name}</span>
              </Status>
              <span class="muted">{[role, version].filter(Boolean).join(' · ')}</span>
            </div>
            {trouble && <small class="muted">{trouble}</small>}
          </li>
        ))}
      </ul>
      {managersError && <p class="remark">{managersError}</p>}
    </Card>
  );
}

export function Upgrades({ plans, plansError }: Installation): JSX.Element {
  return (
    <Card title="Upgrades">
      <ul class="rows">
        {plans?.length === 0 && <li class="muted">There is no UpgradePlan.</li>}
        {plans?.map(({ name, version, state = 'New', progress = '', nextWindow, messages }) => {
          const [done = 0, all = 0] = progress.split('/').map(Number);
          const tone = Object.hasOwn(PLAN_TONES, state) ? PLAN_TONES[state] : undefined;
          return (
            <li key={name}>
              <div class="spread">
                <span>
                  <strong>{name}</strong> {version && `to ${version}`}
                </span>
                <Badge tone={tone ?? 'muted'}>{state}</Badge>
              </div>
              {all > 0 && (
                <div class="meter" aria-hidden>
                  <i class={tone ?? 'muted'} style={{ width: `${(100 * done) / all}%` }} />
                </div>
              )}
              {all > 0 && (
                <small class="muted">
                  {done} of {count(all, 'fleet')} done
                </small>
              )}
              {messages.map((message) => (
                <small class="muted" key={message}>
                  <Prose text={message} />
                </small>
              ))}
              {nextWindow && <small class="muted">Next window: {nextWindow}</small>}
            </li>
          );
        })}
      </ul>
      {plansError && <p class="remark">Cannot be listed now: {plansError}</p>}
    </Card>
  );
}

function kindRow({ kind, state, mode, stale }: KindView): JSX.Element {
  const tone = ({ synced: 'good', absent: 'muted', unknown: 'bad' } as const)[state];
  const note = state === 'synced' ? mode === 'poll' && 'polled' : state;
  return (
    <li key={kind}>
      <Status tone={stale ? 'warn' : tone}>
        {kind} <span class="muted">{stale ? `stale ${duration(stale.forMs)}` : note}</span>
      </Status>
    </li>
  );
}

export function Kinds({ leader }: Installation): JSX.Element | null {
  if (!leader) return null;
  const { kinds } = leader;
  const synced = kinds.filter(({ state, stale }) => state === 'synced' && !stale).length;
  const stale = kinds.find((kind) => kind.stale)?.stale;
  return (
    <Card title="Kinds" aside={staleness(leader) || `${synced} of ${kinds.length} synced`}>
      <ul class="kinds">{kinds.map(kindRow)}</ul>
      {stale && <p class="remark">{stale.error}</p>}
    </Card>
  );
}

function proxyRow(proxy: ProxyView): JSX.Element {
  const { name, state, version, lagMs, error, held, unsaved, refusesMore } = proxy;
  const notes = [
    error,
    held && `Held: ${held}`,
    unsaved && 'It cannot save its config.',
    refusesMore && 'It refuses more entries than it lists.',
  ].filter((note) => typeof note === 'string');
  return (
    <tr key={name}>
      <td class="proxy">
        <span class="mono">{name}</span>
        {notes.map((note) => (
          <small class="bad" key={note}>
            <Prose text={note} />
          </small>
        ))}
      </td>
      <td class="brief">
        <Status tone={STANDING_TONES[state]}>{state.replaceAll('_', ' ')}</Status>
      </td>
      <td class="figure">{version ?? UNKNOWN}</td>
      <td class="figure">{duration(lagMs)}</td>
    </tr>
  );
}

export function Fleets({ state }: { readonly state: State }): JSX.Element {
  const leader = state.installation?.leader;
  // With no leader to ask, as for files, the objects still say which fleets there are.
  const fleets: readonly FleetView[] =
    leader?.fleets ?? state.totals?.fleets.map((fleet) => ({ ...fleet, proxies: [] })) ?? [];
  const none = state.totals ? 'No IngressClass or Gateway is for Holdfast.' : 'Not known yet.';
  return (
    <Card title="Fleets" aside={staleness(leader)}>
      {fleets.length === 0 && <p class="remark">{none}</p>}
      <table>
        {fleets.some(({ proxies }) => proxies.length > 0) && (
          <thead>
            <tr>
              <th>Fleet and proxies</th>
              <th>Config</th>
              <th class="figure">Version</th>
              <th class="figure">Lag</th>
            </tr>
          </thead>
        )}
        {fleets.map(({ fleet, rules, waitsFor, proxies }) => (
          <tbody key={fleet}>
            <tr>
              <th colSpan={4} scope="rowgroup">
                <a class="object" href={linkTo('routes', { q: `"${fleet}"` })}>
                  {fleet}
                </a>{' '}
                <span class="muted">{count(rules, 'rule')}</span>{' '}
                {waitsFor && <Badge tone="warn">Waits for {waitsFor}</Badge>}
                {leader && proxies.length === 0 && <Badge tone="bad">No proxy</Badge>}
              </th>
            </tr>
            {proxies.map(proxyRow)}
          </tbody>
        ))}
      </table>
    </Card>
  );
}
