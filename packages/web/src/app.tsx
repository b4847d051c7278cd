import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { SCREENS, type Screen, type State } from './api.ts';
import { useConnection } from './data.ts';
import { useKeys } from './keys.ts';
import { go, linkTo, usePlace } from './location.ts';
import { Badge, Empty, Status, type ScreenProps } from './parts/basics.tsx';
import { Notices } from './parts/notices.tsx';
import { Explain } from './screens/explain.tsx';
import { Migration } from './screens/migration.tsx';
import { Overview } from './screens/overview.tsx';
import { Problems } from './screens/problems.tsx';
import { Routes } from './screens/routes.tsx';
import { switchTheme } from './theme.ts';
import { number } from './words.ts';

const VIEWS: Readonly<Record<Screen, [title: string, (props: ScreenProps) => JSX.Element]>> = {
  overview: ['Overview', Overview],
  problems: ['Problems', Problems],
  routes: ['Routes', Routes],
  explain: ['Explain', Explain],
  migration: ['Migration', Migration],
};

const KEYS = [
  ['1 – 5', 'Go to a screen'],
  ['/', 'Search, or type a URL'],
  ['↓ ↑ or j k', 'Choose a route'],
  ['Esc', 'Leave a field, or close a route'],
  ['t', 'Switch between light and dark'],
  ['?', 'Show these keys'],
];

function tally(screen: Screen, { totals }: Partial<State> = {}): JSX.Element | false {
  if (!totals) return false;
  const { errors, warnings, routes, migrations } = totals;
  const amounts: Partial<Record<Screen, number>> = {
    problems: errors + warnings,
    routes,
    migration: migrations,
  };
  const amount = amounts[screen] ?? 0;
  const tone = errors > 0 ? 'bad' : 'warn';
  return (
    amount > 0 && <Badge tone={screen === 'problems' ? tone : 'muted'}>{number(amount)}</Badge>
  );
}

function Source({ state, isLost }: { state: State; isLost: boolean }): JSX.Element {
  const { origin, troubles, revision } = state;
  const name = origin.type === 'cluster' ? origin.server : origin.paths.join(', ');
  return (
    <span class="source">
      <span class="mono muted" title={name}>
        {name}
      </span>
      {isLost || troubles.length > 0 ? (
        <Status tone="warn">Not current</Status>
      ) : (
        <Status tone={revision ? 'good' : 'muted'}>{revision ? 'Live' : 'Reading'}</Status>
      )}
    </span>
  );
}

function focusField(): void {
  const field = document.querySelector<HTMLInputElement>('main input');
  field?.focus();
  field?.select();
}

export function App(): JSX.Element {
  const { screen, query } = usePlace();
  const { state, lostAtMs } = useConnection();
  const help = useRef<HTMLDialogElement>(null);
  const [title, View] = VIEWS[screen];
  const showKeys = (): void => help.current?.showModal();
  useKeys({
    ...Object.fromEntries(SCREENS.map((one, index) => [index + 1, () => go(linkTo(one))])),
    '/': focusField,
    '?': showKeys,
    t: switchTheme,
  });
  useLayoutEffect(() => {
    document.title = `${title} · Holdfast`;
    // It is `main` that scrolls, and Space and the page keys act on what has the focus.
    document.querySelector('main')?.focus();
  }, [title]);

  // The overview has the managers to show even while no object is known.
  const canShow = state && (state.revision !== undefined || screen === 'overview');
  return (
    <div class="app">
      <header class="bar">
        <a class="brand" href="/overview" title={state && `Holdfast ${state.version}`}>
          <img src="/icon.svg" alt="" width={22} height={22} /> Holdfast
        </a>
        <nav aria-label="Screens">
          {SCREENS.map((one) => (
            <a key={one} href={linkTo(one)} aria-current={one === screen ? 'page' : undefined}>
              {VIEWS[one][0]} {tally(one, state)}
            </a>
          ))}
        </nav>
        {state && <Source state={state} isLost={lostAtMs !== undefined} />}
        <button
          class="icon"
          aria-label="Switch theme"
          title="Switch theme (t)"
          onClick={switchTheme}
        >
          <svg viewBox="0 0 16 16" aria-hidden>
            <circle cx="8" cy="8" r="6" fill="none" stroke="currentColor" stroke-width="1.5" />
            <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
          </svg>
        </button>
        <button class="icon" aria-label="Keys" title="Keys (?)" onClick={showKeys}>
          ?
        </button>
      </header>
      <Notices state={state} lostAtMs={lostAtMs} />
      <main key={screen} class={screen} tabIndex={-1}>
        <h1 class="unseen">{title}</h1>
        {canShow ? (
          <View state={state} query={query} />
        ) : (
          <Empty title="Not known yet">This appears once the objects have been read.</Empty>
        )}
      </main>
      <dialog ref={help} aria-label="Keys" onClick={() => help.current?.close()}>
        <h2>Keys</h2>
        <dl class="facts">
          {KEYS.map(([keys, does]) => (
            <div key={keys}>
              <dt class="mono">{keys}</dt>
              <dd>{does}</dd>
            </div>
          ))}
        </dl>
      </dialog>
    </div>
  );
}
