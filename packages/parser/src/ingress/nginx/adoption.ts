// What an adopted class takes over from ingress-nginx: its defaults, and those of its ConfigMap.
import { isDeepStrictEqual } from 'node:util';
import type { FleetId, Problem } from '../../contract.ts';
import { closes, configMaps, quote } from '../../core/index.ts';
import { memo, type Reader } from '../../engine/index.ts';
import { objectKey } from '../../translation/index.ts';
import { isAdopted } from '../classes.ts';
import {
  closing,
  closingKeys,
  ignored,
  readKeys,
  toProblem,
  withWaivedLocations,
  type Finding,
} from './findings.ts';
import { readHeaderMap } from './header-maps.ts';
import type { HeaderEdit } from './header-edits.ts';
import { moduleFor } from './snippets/modules.ts';
import { DEFAULTS, GLOBAL_AUTH, GLOBALS, REAL_IP, type Globals } from './table/globals.ts';
import type { Values } from './table/index.ts';
import { judged } from './waivers.ts';

export interface Adoption {
  readonly globals: Globals;
  /** The defaults that differ for gRPC backends, since `location-snippet` sets them for one module. */
  readonly grpcDefaults: Globals;
  /** Of `proxy-set-headers` and `add-headers`. */
  readonly headers: readonly HeaderEdit[];
  /** Why all routes of the class are closed. */
  readonly closedBy: string | undefined;
  /** Those of `TRUST_KEYS` that cannot be read and are not waived. All, without the ConfigMap. */
  readonly unknownTrustKeys: readonly string[];
  /** Whether `proxy-real-ip-cidr` is meant to keep somebody out, be it in effect or not. */
  readonly namesSenders: boolean;
}

export const SENDERS_KEY = 'proxy-real-ip-cidr';

/** ingress-nginx's default is `0.0.0.0/0` alone. Beside a narrower range, that means only IPv4. */
export function isAnyone(ranges: readonly string[]): boolean {
  return ranges.includes('0.0.0.0/0') && (ranges.length === 1 || ranges.includes('::/0'));
}

/** The keys that decide who may name a client's address. */
const TRUST_KEYS = [...REAL_IP, SENDERS_KEY];

const UNANNOTATED: Globals = {
  'ssl-redirect': true,
  'proxy-body-size': 1024 * 1024,
  'proxy-read-timeout': 60,
};

/** To ingress-nginx an empty value is an empty list, which for these keys is not the default. */
const EMPTY_IS_NONE = ['no-auth-locations', 'no-tls-redirect-locations', SENDERS_KEY];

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
    ...closes('the routes', `ConfigMap ${quote(key)}, which may hold protections, cannot be read`),
    fix: "Name ingress-nginx's ConfigMap, in a namespace that the manager watches.",
  };
}

/** Equal values are left out, since a policy is shared by the class only if it reads the same ones. */
function grpcDefaultsOf(given: ReadonlyMap<string, string>, globals: Globals): Globals {
  const all: Globals = { ...UNANNOTATED, ...readKeys(GLOBALS, given, unheeded, 'grpc').values };
  const differing = DEFAULTS.filter((key) => !isDeepStrictEqual(all[key], globals[key]));
  return Object.fromEntries(differing.map((key) => [key, all[key]]));
}

const load = memo(String, (read, fleet: FleetId): { adoption: Adoption; problems: Problem[] } => {
  const ref = read.options.adoptNginx?.configMap ?? { namespace: '', name: '' };
  const key = objectKey(ref);
  const data = read.get(configMaps, key)?.data;
  const given = new Map(
    Object.entries(data ?? {}).filter(
      ([name, value]) => value.trim() !== '' || EMPTY_IS_NONE.includes(name),
    ),
  );
  const reading = readKeys(GLOBALS, given, unheeded, 'proxy');
  const globals: Globals = { ...UNANNOTATED, ...reading.values };

  const findings = [...reading.findings];
  const headers = read.all(HEADER_MAPS, ([name, action]) => {
    const named = globals[name];
    if (!named) return [];
    const map = { namespace: named.namespace ?? ref.namespace, name: named.name };
    const { value, refusal } = readHeaderMap(map, read.get(configMaps, objectKey(map)), { action });
    if (refusal)
      findings.push(closing(name, refusal.message, refusal.reason, refusal.fix, refusal.subject));
    return value ?? [];
  });
  const fieldOf = (name: string): string => `ConfigMap ${key} data[${name}]`;
  const all = judged(read, fleet, key, findings);
  const problems = data
    ? all.flatMap(
        (each) =>
          toProblem(each, { field: fieldOf(each.key), subject: { setting: each.key } }, key) ?? [],
      )
    : [unreadable(key)];
  const closedBy = data ? closingKeys(all).map(fieldOf)[0] : "ingress-nginx's ConfigMap";
  const settled = withWaivedLocations(GLOBALS, globals, all);
  const unknownTrustKeys = TRUST_KEYS.filter((name) => !data || closingKeys(all).includes(name));
  const namesSenders =
    all.some(({ key, problem }) => key === SENDERS_KEY && problem?.reason !== 'WaivedAnnotation') &&
    !isAnyone(globals[SENDERS_KEY] ?? []);
  return {
    adoption: {
      globals: settled,
      grpcDefaults: grpcDefaultsOf(given, globals),
      headers: headers.flat(),
      closedBy,
      unknownTrustKeys,
      namesSenders,
    },
    problems,
  };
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
  const isGrpc = moduleFor(own['backend-protocol']) === 'grpc';
  const globals = isGrpc ? { ...adoption.globals, ...adoption.grpcDefaults } : adoption.globals;
  const values: Record<string, unknown> = { ...own };
  for (const key of DEFAULTS) values[key] ??= globals[key];
  if (globals['global-auth-url'] && !own['auth-url'] && own['enable-global-auth'] !== false) {
    for (const key of GLOBAL_AUTH) values[key] = globals[`global-${key}`];
    values['auth-proxy-set-headers'] = undefined;
  }
  return values;
}

/** What is wrong with the class's ConfigMap. */
export function adoptionProblems(read: Reader, fleet: FleetId): readonly Problem[] {
  return load(read, fleet).problems;
}
