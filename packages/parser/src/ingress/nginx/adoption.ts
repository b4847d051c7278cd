// What an adopted class takes over from ingress-nginx: its defaults, and those of its ConfigMap.
import { DEFAULT_SETTINGS, type SettingsEntry } from '@holdfast/config';
import type { FleetId, Problem } from '../../contract.ts';
import { configMaps, quote } from '../../core/index.ts';
import { memo, type Reader } from '../../engine/index.ts';
import { objectKey, translator } from '../../translation/index.ts';
import { FLEET_PREFIX, ingressClasses, isAdopted } from '../classes.ts';
import { closing, ignored, readKeys, toProblem, type Finding } from './findings.ts';
import { readHeaderMap } from './header-maps.ts';
import type { HeaderEdit } from './snippet.ts';
import { DEFAULTS, GLOBAL_AUTH, GLOBALS, type Globals } from './table/globals.ts';
import type { Values } from './table/index.ts';
import { judged } from './waivers.ts';

export interface Adoption {
  readonly globals: Globals;
  /** Of `proxy-set-headers` and `add-headers`. */
  readonly headers: readonly HeaderEdit[];
  /** Why all routes of the class are closed. */
  readonly closedBy: string | undefined;
}

const UNANNOTATED: Globals = {
  'ssl-redirect': true,
  'proxy-body-size': 1024 * 1024,
  'proxy-read-timeout': 60,
};

const ANYONE = ['0.0.0.0/0', '::/0'];

const EXEMPT_PATHS = ['no-auth-locations', 'no-tls-redirect-locations'];

const HEADER_MAPS = [
  ['proxy-set-headers', 'request'],
  ['add-headers', 'response'],
] as const;

function unheeded(key: string): Finding {
  return ignored(
    key,
    'it is not supported',
    'UnsupportedAnnotation',
    'Check that it is not needed.',
  );
}

function unreadable(key: string): Problem {
  return {
    severity: 'error',
    reason: 'ConfigMapNotFound',
    field: '--adopt-nginx-config',
    message: `closes the routes: ConfigMap ${quote(key)}, which may hold protections, cannot be read`,
    fix: "Name ingress-nginx's ConfigMap, in a namespace that the manager watches.",
  };
}

/** `trustedProxies` would restrict the PROXY header, but also have `X-Forwarded-For` believed. */
function proxyHeaderFindings(globals: Globals): Finding[] {
  const senders = globals['proxy-real-ip-cidr'] ?? ANYONE;
  if (!globals['use-proxy-protocol'] || senders.includes('0.0.0.0/0')) return [];
  const detail = 'with use-proxy-protocol, a PROXY header would be believed from anyone';
  const fix = 'Let only the load balancer reach the proxies.';
  return [closing('proxy-real-ip-cidr', detail, 'UnsupportedAnnotation', fix)];
}

const load = memo(String, (read, fleet: FleetId): { adoption: Adoption; problems: Problem[] } => {
  const ref = read.options.adoptNginx?.configMap ?? { namespace: '', name: '' };
  const key = objectKey(ref);
  const data = read.get(configMaps, key)?.data;
  // ingress-nginx takes an empty value for none, which for the exempt paths is not the default.
  const given = new Map(
    Object.entries(data ?? {}).filter(
      ([name, value]) => value.trim() !== '' || EXEMPT_PATHS.includes(name),
    ),
  );
  const reading = readKeys(GLOBALS, given, unheeded);
  const globals: Globals = { ...UNANNOTATED, ...reading.values };

  const findings = [...reading.findings, ...proxyHeaderFindings(globals)];
  const headers = read.all(HEADER_MAPS, ([name, action]) => {
    const named = globals[name];
    if (!named) return [];
    const mapKey = objectKey({ namespace: named.namespace ?? ref.namespace, name: named.name });
    const { value, refusal } = readHeaderMap(mapKey, read.get(configMaps, mapKey), { action });
    if (refusal) findings.push(closing(name, refusal.message, refusal.reason, refusal.fix));
    return value ?? [];
  });
  const problems = data
    ? judged(read, fleet, key, findings).flatMap(
        (each) => toProblem(each, `ConfigMap ${key} data[${each.key}]`, `${key}/${each.key}`) ?? [],
      )
    : [unreadable(key)];
  const closedBy = problems.find(({ severity }) => severity === 'error')?.field;
  return { adoption: { globals, headers: headers.flat(), closedBy }, problems };
});

/** Spares the routes a change of what is only warned about. */
const adoption = memo(String, (read, fleet: FleetId) => load(read, fleet).adoption);

/** Undefined for a class of our own. */
export function adoptionOf(read: Reader, fleet: FleetId): Adoption | undefined {
  return isAdopted(read, fleet) ? adoption(read, fleet) : undefined;
}

/** An Ingress's annotations over the defaults of its class. */
export function withDefaults(own: Values, adoption: Adoption | undefined): Values {
  if (!adoption) return own;
  const { globals } = adoption;
  const values: Record<string, unknown> = { ...own };
  for (const key of DEFAULTS) values[key] ??= globals[key];
  if (globals['global-auth-url'] && !own['auth-url'] && own['enable-global-auth'] !== false) {
    for (const key of GLOBAL_AUTH) values[key] = globals[`global-${key}`];
    values['auth-proxy-set-headers'] = undefined;
  }
  return values;
}

export const adoptionProblems = translator(ingressClasses, ({ owner }, out, read) => {
  const fleet = FLEET_PREFIX + owner.name;
  if (!isAdopted(read, fleet)) return;
  out.fleet(fleet);
  for (const problem of load(read, fleet).problems) out.problem(problem);
});

const MAX_HEADER_BUFFER = 262_144;

/** Address ranges mean what they did only if the client's address is found in the same way. */
export function adoptedSettings(read: Reader, fleet: FleetId): SettingsEntry | undefined {
  const globals = adoptionOf(read, fleet)?.globals;
  if (!globals) return undefined;
  const settings: SettingsEntry = {};
  if (globals['use-proxy-protocol']) settings.proxyProtocol = true;
  else if (globals['use-forwarded-headers'] === true || globals['enable-real-ip'] === true)
    settings.trustedProxies = globals['proxy-real-ip-cidr'] ?? ANYONE;
  const buffer = globals['proxy-buffer-size'] ?? 0;
  if (buffer > DEFAULT_SETTINGS.headerBufferBytes)
    settings.headerBufferBytes = Math.min(buffer, MAX_HEADER_BUFFER);
  return settings;
}
