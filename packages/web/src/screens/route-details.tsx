import type { JSX } from 'preact';
import { trafficKey, type RouteDetail, type State } from '../api.ts';
import { usePage } from '../data.ts';
import { exampleRequest } from '../example-request.ts';
import { linkTo } from '../location.ts';
import { Empty, LongList, ObjectName, Status } from '../parts/basics.tsx';
import { FilePosition, problemRow } from '../parts/problem.tsx';
import { Backend, Policies } from '../parts/route-facts.tsx';
import { LiveTraffic } from '../parts/traffic.tsx';
import { some } from '../words.ts';
import type { Live } from './route-table.tsx';

interface Context {
  readonly state: State;
  readonly live: Live;
}

function Sections({ row, backends, problems, state, live }: RouteDetail & Context): JSX.Element {
  const { object, hosts, matches, listeners, policies, action, status, canary } = row;
  return (
    <>
      {problems.length > 0 && (
        <section>
          <h3>Problems of this {object.kind}</h3>
          <LongList items={problems} first={3}>
            {problemRow}
          </LongList>
        </section>
      )}
      {action !== 'stream' && (
        <section>
          <h3>
            Traffic of the whole {object.kind}
            {canary && ', with its canary'}
          </h3>
          <LiveTraffic
            state={state}
            of={trafficKey(object)}
            isUncounted={live.uncounted.includes(row.fleet)}
          />
        </section>
      )}
      <section>
        <h3>Backends</h3>
        {row.backends.length === 0 && (
          <Status tone={row.closed ? 'bad' : 'muted'}>
            The proxy {action === 'redirect' ? 'redirects with' : 'answers'} {status}
          </Status>
        )}
        {row.backends.map(({ id = '', percent }, index) => (
          <Backend
            key={index}
            percent={percent}
            tls={false}
            endpointsKnown
            health={live.health}
            {...backends[id]}
          />
        ))}
      </section>
      <section>
        <h3>Policies in effect</h3>
        {policies.length > 0 ? <Policies parts={policies} /> : <p class="muted">None</p>}
      </section>
      <section>
        <h3>Rule</h3>
        <dl class="facts">
          {Object.entries({
            Field: [row.field],
            Hosts: [some(hosts, 20)],
            Matches: matches.map(({ words }) => words),
            Listeners: listeners.map(
              ({ protocol, port, source }) =>
                `${protocol.toUpperCase()} on port ${port}${source.section ? ` (${source.section})` : ''}`,
            ),
            Fleet: [row.fleet],
          })
            .filter(([, lines]) => lines.length > 0)
            .map(([term, lines]) => (
              <div key={term}>
                <dt>{term}</dt>
                <dd>{lines.join('\n')}</dd>
              </div>
            ))}
        </dl>
      </section>
    </>
  );
}

interface DetailsProps extends Context {
  readonly id: string;
  readonly onClose: () => void;
}

export function RouteDetails({ id, onClose, ...context }: DetailsProps): JSX.Element {
  const { value, error } = usePage('route', context.state.revision, [['id', id]]);
  const row = value?.row;
  return (
    <aside class="card details" aria-label="Route">
      <header>
        {row && (
          <div>
            <h2>
              {row.hosts[0]} <span class="mono">{row.matches[0]?.path}</span>
            </h2>
            <ObjectName object={row.object} /> <FilePosition file={row.file} line={row.line} />
            {row.canary && (
              <p>
                <span class="muted">with canary</span> <ObjectName object={row.canary} />
              </p>
            )}
          </div>
        )}
        {row && (
          <a class="button" href={linkTo('explain', exampleRequest(row))}>
            Explain
          </a>
        )}
        <button class="icon" aria-label="Close" title="Close (Esc)" onClick={onClose}>
          ×
        </button>
      </header>
      {value && <Sections {...value} {...context} />}
      {error && <Empty title="No such route">{error}</Empty>}
    </aside>
  );
}
