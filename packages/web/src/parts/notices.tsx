import type { JSX } from 'preact';
import type { Trouble } from '../api.ts';
import type { Connection } from '../data.ts';
import { since, some } from '../words.ts';

interface Notice {
  readonly headline: string;
  readonly meaning: string;
  readonly error?: string;
}

function noticeOf(trouble: Trouble, hasObjects: boolean): Notice {
  const { sinceMs, error } = trouble;
  switch (trouble.type) {
    case 'api-away':
      return {
        headline: 'The API server is away.',
        meaning: hasObjects
          ? `This is the cluster as it was at ${since(sinceMs)}. Proxies serve on without it.`
          : 'Nothing has been read from it yet. Still trying.',
        error,
      };
    case 'stale':
      return {
        headline: 'Some of this is stale.',
        meaning: `Changes to ${some(trouble.kinds)} have gone unseen since ${since(sinceMs)}.`,
        error,
      };
    case 'unlisted':
      return {
        headline: 'This is not the whole cluster.',
        meaning: `${some(trouble.kinds)} cannot be listed, so routes and problems may be missing.`,
        error,
      };
    case 'leader-away':
      return {
        headline: 'No leader answers.',
        meaning: `The problems that proxies report are those of ${since(sinceMs)}.`,
        error,
      };
    case 'files-unreadable':
      return {
        headline: 'The files cannot be read.',
        meaning: `This is how they were before the edit at ${since(sinceMs)}.`,
        error,
      };
  }
}

function noticesOf({ state, lostAtMs }: Connection): Notice[] {
  if (lostAtMs !== undefined) {
    const meaning = `Nothing here has changed since ${since(lostAtMs)}. Run it again to go on.`;
    return [{ headline: 'holdfast ui does not answer.', meaning }];
  }
  return state?.troubles.map((one) => noticeOf(one, state.revision !== undefined)) ?? [];
}

/** Why what is on the screen is not current. */
export function Notices(connection: Connection): JSX.Element {
  return (
    <>
      {noticesOf(connection).map(({ headline, meaning, error }) => (
        <p class="notice" key={headline}>
          <strong role="alert">{headline}</strong> {meaning}
          <span class="mono">{error}</span>
        </p>
      ))}
    </>
  );
}
