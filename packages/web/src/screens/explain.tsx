import type { JSX } from 'preact';
import { usePage } from '../data.ts';
import { go, linkTo, type Query } from '../location.ts';
import { Card, Empty, LongList, None, Notes, type ScreenProps } from '../parts/basics.tsx';
import { problemRow } from '../parts/problem.tsx';
import { healthOf } from '../parts/route-facts.tsx';
import { WayPicture } from './way.tsx';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

function submit(event: SubmitEvent): void {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.target as HTMLFormElement)) as Query;
  go(linkTo('explain', { ...fields, method: fields.method === 'GET' ? undefined : fields.method }));
}

function RequestForm({ url, method = 'GET', headers }: Query): JSX.Element {
  return (
    <form class="request" onSubmit={submit}>
      <div class="tools">
        <select name="method" aria-label="Method">
          {[...new Set([method, ...METHODS])].map((one) => (
            <option key={one}>{one}</option>
          ))}
        </select>
        <label class="search">
          <input
            name="url"
            class="mono"
            aria-label="URL"
            placeholder="https://shop.example.com/cart"
            defaultValue={url}
            spellcheck={false}
            required
          />
          <kbd>/</kbd>
        </label>
        <button class="primary">Explain</button>
      </div>
      <details open={Boolean(headers)}>
        <summary>Headers</summary>
        <textarea
          name="headers"
          class="mono"
          aria-label="Headers"
          placeholder="x-canary: always"
          defaultValue={headers}
          spellcheck={false}
          rows={2}
        />
        <small class="muted">One on each line. They become part of this page's link.</small>
      </details>
    </form>
  );
}

export function Explain({ state, query }: ScreenProps): JSX.Element {
  const { url = '', method = 'GET', headers = '' } = query;
  const asked = Object.entries({ url, method, headers });
  const { value, error } = usePage('explain', url ? state.revision : undefined, asked);
  const health = healthOf(usePage('traffic', state).value?.unwell);
  const way = url ? value : undefined;
  // If the request reaches no backend, the causes are the answer, and come first.
  const isForwarded = way?.fleets.some(({ backends }) => backends);
  const causes = way && way.causes.length > 0 && (
    <Card title="Routes that ask for this request and do not get it">
      <LongList items={way.causes} first={5}>
        {problemRow}
      </LongList>
    </Card>
  );
  return (
    <div class="page">
      <RequestForm key={JSON.stringify(asked)} url={url} method={method} headers={headers} />
      {(!url || error !== undefined || way?.fleets.length === 0) && (
        <section class="card">
          {!url && (
            <Empty title="Where does a request go?">
              Type a URL to see its listener, rule, policies and backends, and why other rules lose.
              No request is sent.
            </Empty>
          )}
          {url && error && <Empty title="That cannot be explained">{error}</Empty>}
          {way && (
            <None title="There is no fleet" state={state}>
              No IngressClass or Gateway is for Holdfast.
            </None>
          )}
        </section>
      )}
      {!isForwarded && causes}
      {way?.fleets.map((journey) => (
        <WayPicture key={journey.fleet} request={way.request} journey={journey} health={health} />
      ))}
      {isForwarded && causes}
      <Notes title="Not judged" notes={way?.notJudged ?? []} />
    </div>
  );
}
