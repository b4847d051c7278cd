// The overview's cards about Holdfast itself.
import type { FleetView, KindView, ProxyView } from '@holdfast/manager/inspection';
import type { Settings } from '@holdfast/model';
import type { JSX } from 'preact';
import type { Installation, State } from '../api.ts';
import { linkTo } from '../location.ts';
import { Badge, Card, isWhole, LongList, Prose, Status, type Tone } from '../parts/basics.tsx';
import { clockTime, count, duration } from '../words.ts';

const FIRST_FLEETS = 8;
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
  return (
    leader?.isCurrent === false && (
      <span class="badge warn outdated">As of {clockTime(leader.atMs)}</span>
    )
  );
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
  const lag = lagMs === undefined ? 'nothing acknowledged' : `lag ${duration(lagMs)}`;
  const notes = [
    error,
    held && `Held: ${held}`,
    unsaved && 'It cannot save its config.',
    refusesMore && 'It refuses more entries than it lists.',
  ].filter((note) => typeof note === 'string');
  return (
    <li class="proxy" key={name}>
      <Status tone={STANDING_TONES[state]}>
        <span class="mono" title={name}>
          {name}
        </span>
      </Status>
      <small class="muted">
        {[state.replaceAll('_', ' '), lag, version].filter(Boolean).join(' · ')}
      </small>
      {notes.map((note) => (
        <small class="bad" key={note}>
          <Prose text={note} />
        </small>
      ))}
    </li>
  );
}

function isWell({ waitsFor, proxies }: FleetView): boolean {
  return !waitsFor && proxies.length > 0 && proxies.every(({ state }) => state === 'in_sync');
}

export function Fleets({ state }: { readonly state: State }): JSX.Element {
  const leader = state.installation?.leader;
  // With no leader to ask, as for files, the objects still say which fleets there are.
  const fleets: readonly FleetView[] =
    leader?.fleets.toSorted((a, b) => Number(isWell(a)) - Number(isWell(b))) ??
    state.totals?.fleets.map((fleet) => ({ ...fleet, proxies: [] })) ??
    [];
  const none = isWhole(state) ? 'No IngressClass or Gateway is for Holdfast.' : 'Not known yet.';
  return (
    <Card title="Fleets" aside={staleness(leader)}>
      {fleets.length === 0 && <p class="remark">{none}</p>}
      <LongList items={fleets} first={FIRST_FLEETS}>
        {({ fleet, rules, waitsFor, proxies }) => (
          <li key={fleet}>
            <div class="spread">
              <a class="object" href={linkTo('routes', { q: `"${fleet}"` })}>
                {fleet}
              </a>
              <span class="muted">{count(rules, 'rule')}</span>
            </div>
            {waitsFor && <Badge tone="warn">Waits for {waitsFor}</Badge>}
            {leader && proxies.length === 0 && <Badge tone="bad">No proxy</Badge>}
            <ul>{proxies.map(proxyRow)}</ul>
          </li>
        )}
      </LongList>
    </Card>
  );
}

export function SettingsInUse({ source, name, flags, failures = [] }: Settings): JSX.Element {
  const origins = {
    manager: 'the manager',
    deployment: 'the Deployment',
    flags: 'your flags alone',
  };
  return (
    <Card
      title="Settings"
      aside={
        source === 'flags' &&
        failures.length > 0 && <Badge tone="warn">May differ from the manager's</Badge>
      }
    >
      <ul class="rows">
        <li>
          {flags.map((flag) => (
            <p class="mono" key={flag}>
              {flag}
            </p>
          ))}
          <small class="muted">
            Objects are judged with {flags.length > 0 ? 'these' : 'the defaults'}, from{' '}
            {origins[source]}
            {name && ` ${name}`}.
          </small>
          {source === 'flags' &&
            failures.map((failure) => (
              <small class="muted" key={failure}>
                {failure}
              </small>
            ))}
        </li>
      </ul>
    </Card>
  );
}
