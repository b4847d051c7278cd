// The ways in which a proxy may not serve an entry as it was made, and how each is reported.
import type { RefusedEntry } from '@holdfast/config';
import type { Problem } from '@holdfast/parser';
import { HEALTH_CHECK_FAILING, OMITTED_BY_PROXY, REFUSED_BY_PROXY } from '../inspection/pages.ts';
import type { Unserved } from '../publishing/refusals.ts';

export interface Treatment extends Pick<Problem, 'severity' | 'reason' | 'fix'> {
  readonly entriesIn: (unserved: Unserved) => ReadonlyMap<string, RefusedEntry>;
  /** Completes "A proxy …". */
  readonly verdict: (what: string) => string;
}

export const REFUSED: Treatment = {
  severity: 'error',
  reason: REFUSED_BY_PROXY,
  fix: 'Mend that cause, or upgrade the fleet if it is older than the manager.',
  entriesIn: ({ entries }) => entries,
  verdict: (what) => `cannot serve ${what}`,
};

export const OMITTED: Treatment = {
  severity: 'warning',
  reason: OMITTED_BY_PROXY,
  fix: 'Upgrade the fleet.',
  entriesIn: ({ omitted }) => omitted,
  verdict: (what) => `serves ${what} only in part`,
};

export const UNHEALTHY: Treatment = {
  severity: 'warning',
  reason: HEALTH_CHECK_FAILING,
  fix: "Check the pods, and the healthCheck of the Service's BackendPolicy.",
  entriesIn: ({ unhealthy }) => unhealthy,
  verdict: (what) => `still serves ${what}`,
};

export const TREATMENTS: readonly Treatment[] = [REFUSED, OMITTED, UNHEALTHY];
