import { useEffect, useRef, useState } from 'preact/hooks';
import type { Pages, State } from './api.ts';

const ANSWER_WITHIN_MS = 20_000;
const FIRST_INTERVAL_MS = 500;

export interface Loaded<T> {
  /** The last answer. It stays through a failure, and until a new query is answered or has failed. */
  readonly value?: T;
  /** The query that `value` answers. */
  readonly search?: string;
  readonly error?: string;
}

/** The server has understood the request, and says what is wrong with it. */
class Refused extends Error {}

async function load<Name extends keyof Pages>(name: Name, search: string): Promise<Pages[Name]> {
  const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
  const response = await fetch(`/api/${name}${search && `?${search}`}`, { signal });
  if (!response.ok) throw new Refused(await response.text());
  return (await response.json()) as Pages[Name];
}

/** A page of data, loaded again whenever `version` or the query changes. No version, no request. */
export function usePage<Name extends keyof Pages>(
  name: Name,
  version: unknown,
  query: readonly (readonly [string, string])[] = [],
): Loaded<Pages[Name]> {
  const search = new URLSearchParams(query.map((pair) => [...pair])).toString();
  const [loaded, setLoaded] = useState<Loaded<Pages[Name]>>({});
  const [attempt, setAttempt] = useState(0);
  // An answer is dropped only for a newer answer. On a busy cluster a newer request is always under way.
  const turns = useRef({ asked: 0, shown: 0 });
  useEffect(() => {
    if (version === undefined) return;
    const turn = ++turns.current.asked;
    const show = (next: Loaded<Pages[Name]>): void => {
      if (turn < turns.current.shown) return;
      turns.current.shown = turn;
      setLoaded(next);
    };
    let retry: number | undefined;
    load(name, search).then(
      (value) => show({ value, search }),
      (error: unknown) => {
        if (error instanceof Refused) show({ error: error.message, search });
        if (error instanceof Refused || turn !== turns.current.asked) return;
        setLoaded((last) => (last.search === search ? last : {}));
        retry = window.setTimeout(() => setAttempt(attempt + 1), 2_000);
      },
    );
    return () => window.clearTimeout(retry);
  }, [name, search, version, attempt]);
  return loaded;
}

export interface Connection {
  readonly state?: State;
  /** Set while the command does not answer: when it last did, or when the page was opened. */
  readonly lostAtMs?: number;
}

/** Polls the state while the tab is in sight. */
export function useConnection(): Connection {
  const [connection, setConnection] = useState<Connection>({});
  useEffect(() => {
    let state: State | undefined;
    let heardAtMs = Date.now();
    let timer: number | undefined;
    const poll = async (): Promise<void> => {
      timer = undefined;
      try {
        state = await load('state', '');
        heardAtMs = Date.now();
        setConnection({ state });
      } catch {
        setConnection({ state, lostAtMs: heardAtMs });
      }
      const waitMs = state?.revision === undefined ? FIRST_INTERVAL_MS : state.intervalMs;
      timer = window.setTimeout(resume, waitMs);
    };
    const resume = (): void => {
      if (document.hidden || timer === undefined) return;
      window.clearTimeout(timer);
      void poll();
    };
    document.addEventListener('visibilitychange', resume);
    void poll();
  }, []);
  return connection;
}
