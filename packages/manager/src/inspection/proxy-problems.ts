// What proxies do not serve as it was made, as problems for `status` and `wait`.
import type { RefusedEntry } from '@holdfast/config';
import type { Fleet, FleetId, Problem } from '@holdfast/parser';
import { isKind } from '../caches/kinds.ts';
import type { ProxyLink } from '../publishing/proxy-link.ts';
import {
  complaintsAbout,
  complaintsBy,
  describeComplaint,
  type Complaint,
} from '../reporting/complaints.ts';
import {
  OMITTED,
  REFUSED,
  TREATMENTS,
  UNHEALTHY,
  type Treatment,
} from '../reporting/treatments.ts';
import type { ObjectProblem, ProxyView } from './pages.ts';

const MAX_PROBLEMS_PER_PROXY = 10;

function problem(
  fleet: FleetId,
  { state }: ProxyLink,
  complaint: Complaint,
  treatment: Treatment,
): Problem {
  const version = state.type === 'connected' ? ` (version ${state.proxy.version})` : '';
  const message = `a proxy of ${fleet}${version} ${describeComplaint(complaint, treatment)}`;
  const { severity, reason, fix } = treatment;
  return { severity, reason, fix, field: '', message };
}

function entriesOf(
  { acknowledgement }: ProxyLink,
  treatment: Treatment,
): ReadonlyMap<string, RefusedEntry> {
  return acknowledgement ? treatment.entriesIn(acknowledgement.refusals) : new Map();
}

/** As each proxy that answers last acknowledged them, since under churn none is ever in sync. */
export function fleetProblems(
  id: FleetId,
  { config, owner }: Fleet,
  links: readonly ProxyLink[],
): ObjectProblem[] {
  const found = new Map<string, ObjectProblem>();
  for (const link of links.filter(({ state }) => state.type === 'connected')) {
    for (const treatment of TREATMENTS) {
      for (const complaint of complaintsAbout(config, entriesOf(link, treatment).values())) {
        const { kind = '', namespace, name = '' } = complaint.source ?? owner ?? {};
        if (!isKind(kind)) continue;
        const object = { kind, namespace: namespace || undefined, name };
        const same = JSON.stringify([object, complaint.first.reason]);
        found.set(same, { object, ...problem(id, link, complaint, treatment) });
      }
    }
  }
  return [...found.values()];
}

/** Those of one proxy, among the entries that one object needs. */
export function objectProblems(
  id: FleetId,
  link: ProxyLink,
  isNeeded: (entry: string) => boolean,
): Pick<ProxyView, 'refusals' | 'omissions'> {
  const list = (treatment: Treatment): Problem[] => {
    const needed = [...entriesOf(link, treatment)].flatMap(([key, entry]) =>
      isNeeded(key) ? entry : [],
    );
    return complaintsBy(needed, () => [undefined])
      .slice(0, MAX_PROBLEMS_PER_PROXY)
      .map((complaint) => problem(id, link, complaint, treatment));
  };
  return { refusals: list(REFUSED), omissions: [OMITTED, UNHEALTHY].flatMap(list) };
}
