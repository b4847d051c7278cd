// Serves the `tcp-services` and `udp-services` ConfigMaps of an adopted class, and says what becomes
// of each entry.
import type { Problem, StreamFinding, StreamReport } from '../../../contract.ts';
import { configMaps, quote, type Refusal } from '../../../core/index.ts';
import type { Reader } from '../../../engine/index.ts';
import { MAX_STREAMS } from '../../../fleet-config/index.ts';
import { objectKey, type Writer } from '../../../translation/index.ts';
import type { StreamPorts } from '../../streams.ts';
import { adoptionOf } from '../adoption.ts';
import { differencesOf, type Surroundings } from './differences.ts';
import { readEntry, type Entry } from './entry.ts';

type Named = Pick<StreamReport, 'configMap' | 'protocol'>;
type Remark = Pick<StreamFinding, 'verdict' | 'detail'>;

interface Context {
  readonly read: Reader;
  readonly out: Writer;
  readonly ports: StreamPorts;
  /** Undefined while the main ConfigMap cannot be read. */
  readonly surroundings: Surroundings | undefined;
}

const TOO_MANY: Refusal = {
  reason: 'TooLarge',
  message: `only the first ${MAX_STREAMS} entries are served, from the lowest port`,
  fix: 'Remove some, or move them to a FleetConfig or a Gateway.',
};

const UNJUDGED: Remark = { verdict: 'unjudged', detail: 'the main ConfigMap cannot be read' };

function closed({ out }: Context, problem: Omit<Problem, 'severity'>): Remark {
  out.problem({ ...problem, severity: 'error' });
  return { verdict: 'closed', detail: problem.message };
}

function serve(context: Context, field: string, entry: Entry): Remark[] {
  const { out, ports, surroundings } = context;
  const { ignoredOptions, target } = entry;
  const problem = ports.open({ ...entry, field });
  if (problem?.severity === 'error') return [closed(context, problem)];
  if (problem) out.problem(problem);
  if (ignoredOptions !== undefined) {
    out.problem({
      severity: 'warning',
      reason: 'InvalidStream',
      field,
      message: `${quote(ignoredOptions)} is ignored in whole or in part, as in ingress-nginx`,
      fix: "After a TCP Service's port, write :PROXY, ::PROXY or :PROXY:PROXY; after a UDP one's, nothing.",
    });
  }
  if (!surroundings) return [UNJUDGED];
  const remarks = differencesOf(entry, surroundings).map((detail): Remark => ({
    verdict: 'differs',
    detail,
  }));
  if (remarks.length > 0 || !target.value) return remarks;
  return [{ verdict: 'same', detail: `leads to ${objectKey(target.value)}:${target.value.port}` }];
}

function serveAll(context: Context, { configMap, protocol }: Named): StreamFinding[] {
  const { read } = context;
  const data = read.get(configMaps, objectKey(configMap))?.data;
  if (!data) {
    const remark = closed(context, {
      reason: 'ConfigMapNotFound',
      field: `--adopt-nginx-${protocol}-services`,
      message: `ConfigMap ${quote(objectKey(configMap))} cannot be read, so none of its ports is open`,
      fix: "Name the one that ingress-nginx's own flag names, in a namespace that the manager watches.",
    });
    return [{ key: protocol, ...remark }];
  }
  // An object lists its integer keys first, from the lowest. The sort orders the others, such as "022".
  const sorted = Object.fromEntries(Object.entries(data).sort(([a], [b]) => (a < b ? -1 : 1)));
  const entries = Object.entries(sorted);
  const fieldOf = (key: string): string => `ConfigMap ${objectKey(configMap)} data[${key}]`;
  const findings = entries.slice(0, MAX_STREAMS).flatMap(([key, value]) => {
    const { value: entry, refusal } = readEntry(read, protocol, key, value);
    const remarks = refusal
      ? [closed(context, { ...refusal, field: fieldOf(key) })]
      : serve(context, fieldOf(key), entry);
    return remarks.map((remark) => ({ key: `${protocol}/${key}`, port: entry?.port, ...remark }));
  });
  const [firstLeft] = entries[MAX_STREAMS] ?? [];
  if (firstLeft === undefined) return findings;
  const remark = closed(context, { ...TOO_MANY, field: fieldOf(firstLeft) });
  return [...findings, { key: `${protocol}/${firstLeft} and above`, ...remark }];
}

export function addAdoptedStreams(read: Reader, out: Writer, ports: StreamPorts): void {
  const { adoptNginx } = read.options;
  const { fleet, settings } = ports;
  const named = (['tcp', 'udp'] as const).flatMap((protocol) => {
    const configMap = adoptNginx?.[`${protocol}Services`];
    return configMap ? { configMap, protocol } : [];
  });
  const globals = named.length > 0 && adoptionOf(read, fleet.id)?.globals;
  if (!adoptNginx || !globals) return;
  const main = read.get(configMaps, objectKey(adoptNginx.configMap))?.data;
  const surroundings = main && { settings, globals, keys: Object.keys(main).sort() };
  const adoptedStreams = read.all(named, (one) => ({
    ...one,
    findings: serveAll({ read, out, ports, surroundings }, one),
  }));
  fleet.describe({ adoptedStreams });
}
