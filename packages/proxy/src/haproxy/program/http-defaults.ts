// The `defaults` sections that HTTP frontends start from. HAProxy reads and keeps one copy of the rules
// in such a section, however many frontends use it.
import { NOTE_FAILURE_LINES, noteResponse } from '../ejection/rules.ts';
import { closeAfterErrorLines } from './budgets.ts';
import type { Port } from './entrance.ts';
import { handOverLines, PLAIN_TAKE_OVER_RULES } from './handover.ts';
import { PORT_VARIABLE, type Frontend } from './http/context.ts';
import { IS_SAMPLED } from './http/count.ts';
import { afterResponseLines, frontendLines } from './http/frontend.ts';
import type { RelayContext } from './http/relay.ts';
import { accessLoggerLines, spanLoggerLines } from './log-format.ts';
import { fromVersion, section } from './section.ts';

export interface DefaultsContext extends RelayContext {
  readonly ports: readonly Port[];
  readonly maxConnections: number;
}

/** It has only the rules that see every response. */
export const HTTP_DEFAULTS = 'routing';
/** These have all rules, for the ports that share theirs. */
export const PLAIN_DEFAULTS = { clients: 'plain_ports', handedOver: 'handed_over_plain_ports' };

/** HAProxy otherwise has the kernel hold each chunk of a body for 200 ms, in case more follows. */
export const NO_DELAY = 'option http-no-delay';

/** Up to this many further plain ports have rules of their own, which spare each request a lookup. */
const FEW_PORTS = 3;

function isFurtherPlainPort({ entrances: [{ kind, port }] }: Port): boolean {
  return kind === 'http' && port !== 80 && port !== 443;
}

/** A copy for each of a Gateway's dozens of ports would make a reload several times as long. */
export function sharesRules(port: Port, { ports }: DefaultsContext): boolean {
  return isFurtherPlainPort(port) && ports.filter(isFurtherPlainPort).length > FEW_PORTS;
}

/** For a frontend that starts from `PLAIN_DEFAULTS`, whose rules run later than this. */
export function namePortLine({ entrances: [{ port }] }: Port): string {
  return `tcp-request connection set-var(${PORT_VARIABLE}) str(${port})`;
}

/** All that routes a request, up to the choice of its backend, which only a frontend can make. */
export function httpRules(context: RelayContext, frontend: Frontend): string[] {
  return [
    ...accessLoggerLines(context.settings, frontend.port),
    ...spanLoggerLines(context.settings),
    // Without this a reload closes idle connections just as their clients reuse them.
    'option idle-close-on-response',
    NO_DELAY,
    ...frontendLines(context, frontend),
    noteResponse(IS_SAMPLED),
  ];
}

export function httpDefaults(
  name: string,
  context: DefaultsContext,
  first: readonly string[] = [],
): string {
  return section(`defaults ${name} from base`, [
    // With it, a backend's close passes for the client's, and ends Lua's wait for an error page. An
    // older HAProxy needs it to notice that a client has left.
    ...fromVersion('2.9', ['no option abortonclose']),
    'mode http',
    ...first,
    ...afterResponseLines(context, [
      ...closeAfterErrorLines(context.maxConnections),
      ...NOTE_FAILURE_LINES,
    ]),
  ]);
}

/** Must come before the ports' sections. */
export function sharedDefaults(context: DefaultsContext): string[] {
  const usual = httpDefaults(HTTP_DEFAULTS, context);
  if (!context.ports.some((port) => sharesRules(port, context))) return [usual];
  const plain = (name: string, more: Omit<Frontend, 'port'>): string =>
    httpDefaults(name, context, httpRules(context, { port: PORT_VARIABLE, ...more }));
  return [
    usual,
    plain(PLAIN_DEFAULTS.clients, { first: { inspect: [], request: handOverLines() } }),
    plain(PLAIN_DEFAULTS.handedOver, { first: PLAIN_TAKE_OVER_RULES, luaOnly: true }),
  ];
}
