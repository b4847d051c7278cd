// Where a proxy stands with the config that it holds.
//
// `changed` leads to applying, and a round that has `converged` leads to live. One that has `failed`
// leads to failed if a change is waiting, and otherwise to behind. `stopped` leads to draining.

type Running =
  /** No config has come yet, so HAProxy has been neither started nor adopted. */
  | { readonly phase: 'empty' }
  /** The config has changes that are not in HAProxy yet. In `failed`, a round has tried. */
  | { readonly phase: 'applying' | 'failed'; readonly everLive: boolean }
  /** Every change has gone live. In `behind`, upkeep has since failed, and a round is owed. */
  | { readonly phase: 'live' | 'behind' };

/** A change that was accepted before the drain is still finished, which `config` follows. */
export type State = Running | { readonly phase: 'draining'; readonly config: Running };

export type Event = 'changed' | 'converged' | 'failed' | 'stopped';

function running(state: State): Running {
  return state.phase === 'draining' ? state.config : state;
}

export function isEmpty(state: State): boolean {
  return running(state).phase === 'empty';
}

/** Whether every change so far has gone live. */
export function isLive(state: State): boolean {
  const { phase } = running(state);
  return phase === 'live' || phase === 'behind';
}

export function wasEverLive(state: State): boolean {
  const config = running(state);
  return 'everLive' in config ? config.everLive : isLive(config);
}

function stepRunning(state: Running, event: Exclude<Event, 'stopped'>): Running {
  const everLive = wasEverLive(state);
  switch (event) {
    case 'changed':
      return state.phase === 'failed' ? state : { phase: 'applying', everLive };
    case 'converged':
      return { phase: 'live' };
    case 'failed':
      return isLive(state) ? { phase: 'behind' } : { phase: 'failed', everLive };
  }
}

export function step(state: State, event: Event): State {
  if (event === 'stopped') return { phase: 'draining', config: running(state) };
  const config = stepRunning(running(state), event);
  return state.phase === 'draining' ? { phase: 'draining', config } : config;
}
