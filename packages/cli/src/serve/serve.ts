import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { countRules, SETTINGS_KEY, type ProxyConfig } from '@holdfast/config';
import { fleetsOf, objectsOf, surveyManifests, type Survey } from '@holdfast/model';
import { isError, type Finding } from '@holdfast/model/finding';
import type { FleetId } from '@holdfast/parser';
import { Agent } from '@holdfast/proxy';
import { createLogger, describeError } from '@holdfast/telemetry';
import { portMap, resources } from '../commands/haproxy-flags.ts';
import type { ServeFlags } from '../commands/subcommand.ts';
import { EXIT, ExitError } from '../exit.ts';
import { findingLines } from '../finding-lines.ts';
import { listFiles } from '../input/files.ts';
import { readManifests } from '../input/manifests.ts';
import { printable } from '../output.ts';
import { chosenFleets } from '../survey/fleets.ts';
import { parserOptions } from '../survey/options.ts';
import { VERSION } from '../version.ts';
import { fingerprint, nextEdit } from './edits.ts';
import { LocalEndpoints } from './endpoints.ts';
import { tell } from './news.ts';

const DRAIN_TIMEOUT_MS = 2_000;

interface Reading {
  readonly survey: Survey;
  readonly fleet: FleetId;
}

/** Had these been applied to a cluster, it would have kept the objects as they were. */
class RefusedObjects extends ExitError {
  constructor(
    readonly problems: readonly Finding[],
    reason = 'the API server would refuse some objects',
  ) {
    super(EXIT.usage, reason);
  }
}

/** Without `--fleet` it stays with the one it serves, and starts with the first that has rules. */
async function read(
  flags: ServeFlags,
  endpoints: LocalEndpoints,
  signal: AbortSignal,
  current?: FleetId,
): Promise<Reading> {
  const manifests = await readManifests(flags.filename, flags.namespace ?? 'default', signal);
  if (manifests.findings.some(isError))
    throw new RefusedObjects(manifests.findings.filter(isError));
  const objects = objectsOf(manifests);
  await endpoints.addTo(objects);
  const survey = surveyManifests(manifests, parserOptions(flags), objects);
  const fleets = chosenFleets(survey, flags.fleet);
  const hasRules = (id: FleetId): boolean =>
    survey.translator.fleet(id).config.table('routes').size > 0;
  const fleet = fleets.find((id) => id === current) ?? fleets.find(hasRules) ?? fleets[0];
  if (fleet) return { survey, fleet };
  throw new ExitError(
    EXIT.usage,
    'nothing to serve: the input has no Ingress or Gateway for Holdfast',
  );
}

function hasSettings({ survey, fleet }: Reading): boolean {
  return survey.translator.fleet(fleet).config.table('settings').has(SETTINGS_KEY);
}

/** Only root may bind the usual ports, so others get 8080 and 8443 unless they choose. */
function portsFor(flags: ServeFlags): Map<number, number> {
  const isStuck = flags.portMap.length === 0 && process.getuid?.() !== 0;
  return portMap(
    isStuck
      ? [
          [80, 8080],
          [443, 8443],
        ]
      : flags.portMap,
  );
}

function addressesOf(config: ProxyConfig, ports: ReadonlyMap<number, number>): string[] {
  const listeners = [...config.table('listeners').values()].sort((a, b) => a.port - b.port);
  return [
    ...new Set(
      listeners.map(({ protocol, port }) => `${protocol}://localhost:${ports.get(port) ?? port}`),
    ),
  ];
}

async function apply(
  agent: Agent,
  { survey, fleet }: Reading,
  flags: ServeFlags,
  isFirst = false,
): Promise<void> {
  const { config } = survey.translator.fleet(fleet);
  await agent.config.update({ base: null, hash: config.hash, changes: config.snapshot() });
  const refused = [...agent.config.refused()];
  const unbound = refused.find(({ reason }) => reason.includes('cannot be bound'));
  if (unbound && isFirst) throw new ExitError(EXIT.failure, `${unbound.reason} with --port-map`);
  const refusals = refused.map(
    ({ table, key, reason, unhealthy }) =>
      `The proxy ${unhealthy ? 'still serves' : 'refuses'} ${table}/${key}: ${reason}`,
  );
  const isBare = [...config.table('backends').values()].some(
    ({ endpoints }) => endpoints.length === 0,
  );
  const advice = isBare
    ? ['A Service with no endpoints answers 503. Give it some with --endpoint or --echo.']
    : [];
  await tell(flags.output, {
    event: 'serving',
    fleet,
    rules: countRules(config.table('routes').values()),
    addresses: addressesOf(config, portsFor(flags)),
    otherFleets: fleetsOf(survey).filter((other) => other !== fleet),
    problems: survey.findings,
    notes: [...survey.notJudged, ...refusals, ...advice],
  });
}

async function stateDirectory(
  given: string | undefined,
): Promise<AsyncDisposable & { path: string }> {
  const path = given ?? (await mkdtemp(join(tmpdir(), 'holdfast-')));
  return {
    path,
    [Symbol.asyncDispose]: async () => {
      if (given === undefined) await rm(path, { recursive: true, force: true });
    },
  };
}

function createAgent(flags: ServeFlags, stateDir: string): Agent {
  return new Agent({
    stateDir,
    listen: flags.listen,
    ...resources(flags),
    portMap: portsFor(flags),
    shutdownDelayMs: 0,
    drainTimeoutMs: DRAIN_TIMEOUT_MS,
    maxMetricSeries: 1000,
    version: VERSION,
    logger: createLogger({ level: 'warn', format: flags.output, stream: process.stderr }),
  });
}

export async function serve(flags: ServeFlags, stop: AbortSignal): Promise<void> {
  if (flags.filename.length === 0) throw new ExitError(EXIT.usage, 'name what to serve with -f');
  // A pipe can be read only once.
  const canFollow = listFiles(flags.filename).every(({ stats }) => stats?.isFile());
  const asRead = fingerprint(flags.filename);
  using endpoints = new LocalEndpoints(flags);
  let reading = await read(flags, endpoints, stop).catch((error: unknown) => {
    if (error instanceof RefusedObjects)
      console.error(error.problems.flatMap(findingLines).map(printable).join('\n'));
    throw error;
  });

  await using state = await stateDirectory(flags.stateDir);
  const agent = createAgent(flags, state.path);
  const ended = new AbortController();
  const signal = AbortSignal.any([stop, ended.signal]);

  async function follow(): Promise<void> {
    await apply(agent, reading, flags, true);
    if (!canFollow) return;
    for (let version = asRead; ;) {
      version = await nextEdit(flags.filename, version, signal);
      try {
        const next = await read(flags, endpoints, signal, reading.fleet);
        if (hasSettings(reading) && !hasSettings(next))
          throw new RefusedObjects(
            next.survey.findings.filter(isError),
            'the FleetConfig is missing or invalid',
          );
        reading = next;
        await apply(agent, reading, flags);
      } catch (error) {
        signal.throwIfAborted();
        const problems = error instanceof RefusedObjects ? error.problems : [];
        await tell(flags.output, { event: 'kept', reason: describeError(error), problems });
      }
    }
  }

  // HAProxy would outlive a failure, so that stops the agent first and is reported afterwards.
  follow().catch((error: unknown) => stop.aborted || ended.abort(error));
  try {
    await agent.run(signal);
    ended.signal.throwIfAborted();
  } finally {
    ended.abort();
  }
}
