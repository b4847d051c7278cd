// Where a TCP or UDP port that is served behaves otherwise than under ingress-nginx.
import { DEFAULT_SETTINGS, type SettingsEntry } from '@holdfast/config';
import { streamTimeout } from '../adopted-settings.ts';
import { isAnyone, SENDERS_KEY } from '../adoption.ts';
import type { Globals } from '../table/globals.ts';
import type { Entry } from './entry.ts';

/** The keys of the main ConfigMap that act on these ports in ingress-nginx, and not here. */
const UNHEEDED = {
  tcp: /^(?:bind-address|proxy-stream-next-upstream.*)$/,
  udp: /^(?:bind-address|proxy-stream-next-upstream.*|proxy-stream-responses)$/,
};

export interface Surroundings {
  readonly settings: SettingsEntry;
  readonly globals: Globals;
  /** Those of the main ConfigMap. */
  readonly keys: readonly string[];
}

const admitsAnyone = (ranges: readonly string[] = []): boolean =>
  ranges.length === 0 || isAnyone(ranges);

export function differencesOf(entry: Entry, { settings, globals, keys }: Surroundings): string[] {
  const { protocol, acceptProxyProtocol: accepts, sendProxyProtocol: sends } = entry;
  const { tunnel, idle } = { ...DEFAULT_SETTINGS.timeouts, ...settings.timeouts };
  const timeout = streamTimeout(globals);
  const believesHeader = globals['enable-real-ip'] && admitsAnyone(globals[SENDERS_KEY]);
  const rows: [applies: boolean | undefined, detail: string][] = [
    [
      protocol === 'udp',
      `every reply is passed on, not one for each datagram, until a flow is silent for ${idle / 1000}s`,
    ],
    [
      protocol === 'tcp' && tunnel !== timeout,
      `a silent connection is closed after ${tunnel / 1000}s, not ${timeout / 1000}s`,
    ],
    [
      accepts && !admitsAnyone(settings.trustedProxies),
      "a PROXY header is read only from the fleet's trusted proxies, and others connect without one",
    ],
    [
      accepts && sends && !believesHeader,
      "the backend is told of the client that the incoming PROXY header names, not of that header's sender",
    ],
  ];
  return [
    ...rows.flatMap(([applies, detail]) => (applies ? detail : [])),
    ...keys.filter((key) => UNHEEDED[protocol].test(key)).map((key) => `${key} is not heeded`),
  ];
}
