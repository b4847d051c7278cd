import type { FleetView, KindView, ManagerView, ProxyView } from '@holdfast/manager/inspection';
import { count } from '@holdfast/model/words';
import { findingLines } from '../finding-lines.ts';
import { columns, paragraphs, titled } from '../output.ts';
import type { Plan } from './plans.ts';

const LISTED_PROBLEMS = 20;

export interface Member {
  readonly name: string;
  readonly role: 'leader' | 'standby' | 'unreachable';
  readonly version?: string;
  /** Why it is not ready, or cannot be reached. */
  readonly trouble?: string;
}

/** Kinds, fleets and problems are as the leader has them. */
export interface Status extends Pick<
  ManagerView,
  'kinds' | 'fleets' | 'problems' | 'problemCount'
> {
  readonly managers: readonly Member[];
  readonly plans?: readonly Plan[];
  /** Why `plans` is left out. */
  readonly plansError?: string;
}

export function describeDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  return ms < 60_000
    ? `${(ms / 1000).toFixed(1)}s`
    : `${Math.floor(ms / 60_000)}m${Math.floor(ms / 1000) % 60}s`;
}

function kindRow({ kind, state, mode, stale }: KindView): string[] {
  return [
    kind,
    state,
    mode ?? '',
    stale ? `stale for ${describeDuration(stale.forMs)}: ${stale.error}` : '',
  ];
}

function proxyNotes({ error, held, unsaved, refusesMore }: ProxyView): string[] {
  return [
    error,
    held === undefined ? undefined : `held: ${held}`,
    unsaved ? 'cannot save its config' : undefined,
    refusesMore ? 'refuses more entries than it lists' : undefined,
  ].filter((note) => note !== undefined);
}

function proxyRow(proxy: ProxyView): string[] {
  const { name, version = '-', state, lagMs } = proxy;
  const lag = lagMs === undefined ? 'nothing acknowledged' : `lag ${describeDuration(lagMs)}`;
  return [`  ${name}`, version, state.replaceAll('_', ' '), lag, proxyNotes(proxy).join('; ')];
}

function fleetLines({ fleet, rules, waitsFor, proxies }: FleetView): string[] {
  const heading = `${fleet}: ${count(rules, 'rule')}, ${count(proxies.length, 'proxy', 'proxies')}`;
  return [
    waitsFor ? `${heading}; waits for ${waitsFor}` : heading,
    ...columns(proxies.map(proxyRow)),
  ];
}

function planRow({ name, version = '-', state = 'New', progress = '-', messages }: Plan): string[] {
  return [name, version, state, progress, messages.join(' ')];
}

const orNone = (lines: readonly string[]): readonly string[] =>
  lines.length > 0 ? lines : ['none'];

export function statusLines({
  managers,
  kinds,
  fleets,
  problems,
  problemCount,
  plans,
  plansError = '',
}: Status): string[] {
  const isLed = managers.some(({ role }) => role === 'leader');
  const others = problemCount - LISTED_PROBLEMS;
  const problemLines = [
    ...problems.slice(0, LISTED_PROBLEMS).flatMap(findingLines),
    ...(others > 0 ? [`and ${others} more, which holdfast check lists`] : []),
  ];
  return paragraphs(
    titled(
      'Managers',
      columns(
        managers.map(({ name, role, version = '-', trouble = '' }) => [
          name,
          role,
          version,
          trouble,
        ]),
      ),
    ),
    titled('Kinds', columns(kinds.map(kindRow))),
    titled('Fleets', isLed ? orNone(fleets.flatMap(fleetLines)) : []),
    titled('Problems', isLed ? orNone(problemLines) : []),
    titled('Plans', plans ? orNone(columns(plans.map(planRow))) : [`not known: ${plansError}`]),
  );
}
