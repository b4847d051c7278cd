import type { Finding } from '@holdfast/model/finding';
import type { JSX } from 'preact';
import { ALL_TRAFFIC, NO_ROUTE, type Rates, type State } from '../api.ts';
import { usePage } from '../data.ts';
import { linkTo, routesLink } from '../location.ts';
import { Card, isWhole, Notes, Status, type ScreenProps } from '../parts/basics.tsx';
import { problemRow } from '../parts/problem.tsx';
import { LiveTraffic } from '../parts/traffic.tsx';
import { count, duration, errorShare, figure, percent } from '../words.ts';
import { Fleets, Kinds, Managers, SettingsInUse, Upgrades } from './installation.tsx';

const FIRST_PROBLEMS = 3;
const FIRST_ROUTES = 5;

function FirstProblems({
  state,
  problems,
}: {
  state: State;
  problems: readonly Finding[];
}): JSX.Element {
  const { errors = 0, warnings = 0 } = state.totals ?? {};
  const all = errors + warnings > 0 && (
    <a href={linkTo('problems')}>
      {count(errors, 'error')} and {count(warnings, 'warning')} →
    </a>
  );
  return (
    <Card title="Problems" aside={all}>
      <ul class="rows">
        {problems.slice(0, FIRST_PROBLEMS).map(problemRow)}
        {!all && (
          <li>
            <Status tone={isWhole(state) ? 'good' : 'muted'}>
              {isWhole(state) ? 'No object has a problem.' : 'Not known yet.'}
            </Status>
          </li>
        )}
      </ul>
    </Card>
  );
}

function routeRow([key, rates]: [string, Rates]): JSX.Element {
  const [kind = '', name = ''] = key.split(' ');
  return (
    <tr key={key}>
      <td>
        {key === NO_ROUTE ? (
          <span class="muted">Requests that no route took</span>
        ) : (
          <a class="object" href={routesLink({ kind, name })}>
            <span class="muted">{kind}</span> {name}
          </a>
        )}
      </td>
      <td class="figure">{figure(rates.requests)}</td>
      <td class={`figure ${rates.serverErrors > 0 ? 'bad' : 'muted'}`}>
        {percent(errorShare(rates))}
      </td>
      <td class={`figure ${rates.clientErrors > 0 ? '' : 'muted'}`}>
        {percent(rates.clientErrors / (rates.requests || 1))}
      </td>
      <td class="figure">{duration(rates.p95Ms)}</td>
    </tr>
  );
}

function Traffic({ state }: { readonly state: State }): JSX.Element {
  const { rates = {} } = usePage('traffic', state).value ?? {};
  const read = state.trafficSources.filter((source) => source.state === 'read').length;
  const first = Object.entries(rates)
    .filter(([key]) => key !== ALL_TRAFFIC)
    .sort(([, a], [, b]) => b.serverErrors - a.serverErrors || b.requests - a.requests)
    .slice(0, FIRST_ROUTES);
  return (
    <Card title="Traffic" aside={read > 0 && `from ${count(read, 'proxy', 'proxies')}`}>
      <LiveTraffic state={state} of={ALL_TRAFFIC} />
      {first.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Failing first, then busiest</th>
              {['Req/s', '5xx', '4xx', 'p95'].map((heading) => (
                <th class="figure" key={heading}>
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>{first.map(routeRow)}</tbody>
        </table>
      )}
    </Card>
  );
}

export function Overview({ state }: ScreenProps): JSX.Element {
  const { installation, origin } = state;
  const { problems = [], notJudged = [] } = usePage('problems', state.revision).value ?? {};
  return (
    <div class="page columns">
      <div class="stack">
        <FirstProblems state={state} problems={problems} />
        <Traffic state={state} />
        <Notes title="Not judged" notes={notJudged} />
      </div>
      <div class="stack side">
        {installation && <Managers {...installation} />}
        <Fleets state={state} />
        {installation && <Upgrades {...installation} />}
        {installation && <Kinds {...installation} />}
        {origin.type === 'cluster' && origin.settings && <SettingsInUse {...origin.settings} />}
      </div>
    </div>
  );
}
