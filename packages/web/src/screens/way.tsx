// One fleet's handling of a request, drawn as stations on a line that ends where the request does.
import type { ComponentChildren, JSX } from 'preact';
import type { ShownJourney, Way } from '../api.ts';
import { Badge, LongList, type Tone } from '../parts/basics.tsx';
import { FilePosition, ObjectLink, problemRow } from '../parts/problem.tsx';
import { Backend, Policies, type Health } from '../parts/route-facts.tsx';
import { count, describeObject, figure, some } from '../words.ts';

const STATIONS = ['Request', 'Listener', 'Rule', 'Policies', 'Backends'] as const;
type Station = (typeof STATIONS)[number];

interface Ending {
  readonly at: Station;
  readonly tone: Tone;
  readonly says: string;
}

const REFUSALS: Readonly<
  Record<Exclude<ShownJourney['outcome'], 'routed' | 'stream'>, [Station, string]>
> = {
  'no-listener': ['Listener', 'No listener takes this port and host'],
  http3: ['Listener', 'HTTP/3 has this port. An https:// URL shows where a request goes'],
  'wrong-scheme': ['Listener', 'The port speaks the other of http and https'],
  'bad-host': ['Listener', 'The Host header is not valid'],
  misdirected: ['Listener', "The Host header belongs to another listener than the server name's"],
  closed: ['Listener', 'The listener has no route, backend or usable certificate, and closes'],
  'bad-path': ['Rule', 'The path is malformed or ambiguous'],
  'no-route': ['Rule', 'No rule matches'],
};

function endingOf(journey: ShownJourney): Ending {
  const { outcome, status = 0, redirect, allPolicies = [], backends, noEndpoints } = journey;
  if (outcome === 'closed' && journey.rule)
    return { at: 'Backends', tone: 'bad', says: 'The route has no backend that can be used' };
  if (outcome === 'wrong-scheme' && journey.listener?.protocol === 'tls') {
    const says = 'The port speaks TLS. An https:// URL with the server name shows where it leads';
    return { at: 'Listener', tone: 'bad', says };
  }
  if (outcome !== 'routed' && outcome !== 'stream') {
    const [at, says] = REFUSALS[outcome];
    return { at, tone: 'bad', says };
  }
  if (redirect) return { at: 'Policies', tone: 'accent', says: 'Redirected' };
  if (journey.status !== undefined && allPolicies.some(({ field }) => field === 'respond'))
    return {
      at: 'Policies',
      tone: status >= 400 ? 'warn' : 'accent',
      says: 'Answered by the proxy, as a policy says',
    };
  if (!backends && status >= 500) return { at: 'Rule', tone: 'bad', says: 'The rule is closed' };
  if (!backends)
    return {
      at: 'Policies',
      tone: status >= 400 ? 'bad' : 'accent',
      says: 'Answered by the proxy',
    };
  if (noEndpoints) return { at: 'Backends', tone: 'bad', says: 'No endpoint is ready' };
  const lost = backends
    .filter((one) => one.noEndpoints ?? !one.service)
    .reduce((sum, { percent }) => sum + percent, 0);
  if (lost > 0) {
    const says = `${figure(lost)}% of the requests have no endpoint to go to`;
    return { at: 'Backends', tone: backends.some(({ service }) => service) ? 'warn' : 'bad', says };
  }
  const says = outcome === 'stream' ? 'Passed on as a stream, unread' : 'Forwarded';
  return { at: 'Backends', tone: 'good', says };
}

function listenerFacts({
  listener,
  certificate,
  clientCertificate,
}: ShownJourney): ComponentChildren {
  if (!listener) return undefined;
  const { protocol, port, source } = listener;
  return (
    <>
      <strong>
        {protocol.toUpperCase()} on port {port}
      </strong>
      {source.section && (
        <small class="muted">
          {source.section} of {describeObject(source)}
        </small>
      )}
      {certificate && (
        <p>
          {certificate.secret
            ? `Certificate for ${some(certificate.names) || 'no name'}`
            : "The proxy's self-signed certificate"}
          {certificate.secret && (
            <small class="muted">
              {describeObject(certificate.secret)}
              {certificate.isDefault && ", the fleet's default"}, until{' '}
              {certificate.notAfter?.slice(0, 10)}
            </small>
          )}
        </p>
      )}
      {certificate?.validForHost === false && <Badge tone="bad">Not valid for this host</Badge>}
      {clientCertificate && <p>A client certificate is {clientCertificate}</p>}
    </>
  );
}

interface PictureProps {
  readonly request: Way['request'];
  readonly journey: ShownJourney;
  readonly health: Health;
}

function factsOf({ request, journey, health }: PictureProps): Record<Station, ComponentChildren> {
  const { path, rule, allPolicies = [], backends, location, viaTrustedProxy } = journey;
  return {
    Request: (
      <>
        <strong>{request.origin}</strong>
        {request.target && (
          <p class="mono">
            {request.method} {request.target}
          </p>
        )}
        {path !== undefined && path !== request.target.split('?')[0] && (
          <small class="muted">The path is read as {path}</small>
        )}
        {viaTrustedProxy && <small class="muted">Taken to come from a trusted proxy</small>}
      </>
    ),
    Listener: listenerFacts(journey),
    Rule: rule && (
      <>
        <ObjectLink object={rule.object} />
        <small class="mono muted">{rule.field}</small>
        <FilePosition file={rule.file} line={rule.line} />
        <p>{rule.match}</p>
      </>
    ),
    Policies: (allPolicies.length > 0 || location) && (
      <>
        <Policies parts={allPolicies} />
        {backends && (
          <p class="muted">
            <small>Listed, not run: one may still refuse the request.</small>
          </p>
        )}
        {location && <p class="mono">Location: {location}</p>}
      </>
    ),
    Backends: backends?.map((one, index) => (
      <Backend
        key={index}
        {...one}
        tls={one.tls !== undefined}
        endpointsKnown={one.noEndpoints === true}
        health={health}
      />
    )),
  };
}

export function WayPicture(props: PictureProps): JSX.Element {
  const { fleet, status, problems = [], nearMisses = [], moreNearMisses } = props.journey;
  const { at, tone, says } = endingOf(props.journey);
  const facts = factsOf(props);
  const last = STATIONS.indexOf(at);
  return (
    <section class="card way" aria-label={fleet}>
      <header>
        <h2 class={tone}>{status === undefined ? says : `${status} · ${says}`}</h2>
        <span class="muted">{fleet}</span>
      </header>
      <ol class="stations">
        {STATIONS.map((station, index) => (
          <li
            key={station}
            class={index < last ? 'passed' : index === last ? `last ${tone}` : 'unreached'}
          >
            <h3>
              <i />
              {station}
            </h3>
            <div>
              {index > last ? 'Not reached' : facts[station] || <span class="muted">None</span>}
            </div>
          </li>
        ))}
      </ol>
      {problems.length > 0 && (
        <>
          <h3 class="band">Problems on the way</h3>
          <LongList items={problems} first={5}>
            {problemRow}
          </LongList>
        </>
      )}
      {nearMisses.length > 0 && (
        <>
          <h3 class="band">Rules that lost</h3>
          <LongList items={nearMisses} first={5}>
            {({ object, field, match, why }) => (
              <li class="problem">
                <div class="about">
                  <ObjectLink object={object} />
                  <small class="mono muted">{field}</small>
                </div>
                <div>
                  <p>{match}</p>
                  <p class="muted">Lost: {why}</p>
                </div>
              </li>
            )}
          </LongList>
        </>
      )}
      {moreNearMisses > 0 && (
        <p class="remark">{count(moreNearMisses, 'other rule')} of this host lost too.</p>
      )}
    </section>
  );
}
