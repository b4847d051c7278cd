// Both ends of the connection map: the entries, and the rules that read them. An entry's value is
// `entrance/bound/id/bound/id…`, and a stream goes to the first id whose bound is above its roll.
import { ANY_HOST, type Listener } from '@holdfast/config';
import { CONNECTION_MAP, STREAM_SUFFIX } from '../names.ts';
import { backendId } from '../routing/ids.ts';
import { splitValue } from '../routing/link-format.ts';
import type { Entrance, Port } from './entrance.ts';
import { ROLL, shareConditions } from './split.ts';

const MAX_SHARES = 64;

/** Every key ends in the kind of its pattern, so no SNI can pose as a pattern. */
export function connectionKey({ port, hostname }: Listener): string {
  if (hostname === ANY_HOST) return `any/${port}`;
  if (hostname.startsWith('**.')) return `${hostname.slice(3)}/below/${port}`;
  if (hostname.startsWith('*.')) return `${hostname.slice(2)}/child/${port}`;
  return `${hostname}/exact/${port}`;
}

export function connectionValue(listener: Listener, entrance: Entrance): string {
  const streams = 'streams' in listener ? listener.streams : [];
  const shares = streams.map(({ weight, backend }) => ({
    weight,
    id: backend === undefined ? '-' : backendId(backend) + STREAM_SUFFIX,
  }));
  return entrance.name + splitValue(shares);
}

/** Sets `txn.connection` to the entry of the port's most specific listener for the SNI, if any. */
export function findListenerLines({ entrances }: Port, sni?: string): string[] {
  const { port } = entrances[0];
  const lookUp = (key: string): string =>
    `tcp-request content set-var(txn.connection,ifnotset) ${key},map_str(${CONNECTION_MAP})`;
  const anyHost = lookUp(`str(any/${port})`);
  if (!sni) return [anyHost];
  const longest = Math.max(...entrances.map(({ suffixLabels }) => suffixLabels));
  const lengths = Array.from({ length: longest }, (_, index) => longest - index);
  return [
    `tcp-request content set-var(txn.server_name) ${sni},lower`,
    `tcp-request content set-var(txn.server_domain,ifnotempty) var(txn.server_name),field(2,.,0)`,
    lookUp(`var(txn.server_name),concat(/exact/${port})`),
    lookUp(`var(txn.server_domain),concat(/child/${port})`),
    ...lengths.map((labels) =>
      lookUp(`var(txn.server_domain),field(-1,.,${labels}),concat(/below/${port})`),
    ),
    anyHost,
  ];
}

/** True when the listener that was found is served by this entrance. */
export function isAt({ name }: Entrance): string {
  return `{ var(txn.connection),field(1,/) -m str ${name} }`;
}

/** Sets `txn.backend` to one of the listener's shares, by weight. These rules end their list. */
export function pickShareLines(): string[] {
  const shares = shareConditions('var(txn.connection)', MAX_SHARES);
  return [
    `tcp-request content set-var(txn.roll) ${ROLL}`,
    ...shares.map((condition) => `tcp-request content accept if ${condition}`),
  ];
}
