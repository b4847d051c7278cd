import type { AdminAddress } from '@holdfast/config';
import type { AdminEndpoint } from '@holdfast/proxy';
import type { ListenAddress } from '@holdfast/telemetry';
import { EXIT, ExitError } from '../exit.ts';
import {
  addLogFlags,
  adminAddress,
  duration,
  flag,
  hostPort,
  integer,
  type LogFlags,
} from '../flags.ts';
import { VERSION } from '../version.ts';
import {
  directory,
  HAPROXY_FLAGS,
  portMap,
  resources,
  type HaproxyFlags,
} from './haproxy-flags.ts';
import type { Register } from './subcommand.ts';

interface ProxyFlags extends HaproxyFlags, LogFlags {
  readonly stateDir: string;
  readonly admin: AdminAddress;
  readonly adminTlsDir?: string;
  readonly listen?: ListenAddress;
  readonly serviceHost?: string;
  readonly shutdownDelay: number;
  readonly drainTimeout: number;
  readonly maxMetricSeries: number;
}

function durationOrZero(text: string): number {
  return /^0+(ms|s|m|h)?$/.test(text) ? 0 : duration(text);
}

function adminEndpoint({ admin, adminTlsDir }: ProxyFlags): AdminEndpoint {
  if (admin.type === 'tcp' && adminTlsDir !== undefined) return { ...admin, tlsDir: adminTlsDir };
  if (admin.type === 'unix' && adminTlsDir === undefined) return admin;
  throw new ExitError(
    EXIT.usage,
    admin.type === 'tcp'
      ? '--admin on TCP needs mutual TLS: add --admin-tls-dir, or use --admin unix:PATH'
      : '--admin-tls-dir is for --admin HOST:PORT; a unix socket is guarded by its file mode',
  );
}

async function runProxy(flags: ProxyFlags, stop: AbortSignal): Promise<void> {
  const checked = { admin: adminEndpoint(flags), portMap: portMap(flags.portMap) };
  const { createLogger, economiseHeapOnceReady } = await import('@holdfast/telemetry');
  const { Agent } = await import('@holdfast/proxy');
  const agent = new Agent({
    ...checked,
    stateDir: flags.stateDir,
    listen: flags.listen,
    ...resources(flags),
    serviceHost: flags.serviceHost,
    shutdownDelayMs: flags.shutdownDelay,
    drainTimeoutMs: flags.drainTimeout,
    maxMetricSeries: flags.maxMetricSeries,
    version: VERSION,
    // Standard output is HAProxy's, for access logs.
    logger: createLogger({
      level: flags.logLevel,
      format: flags.logFormat,
      stream: process.stderr,
    }),
  });
  using _heap = economiseHeapOnceReady(() => agent.notReady());
  await agent.run(stop);
}

const OPTIONS = [
  flag(
    '--state-dir <dir>',
    "for the last good config and HAProxy's files",
    directory,
  ).makeOptionMandatory(),
  flag(
    '--admin <address>',
    'unix:PATH, or HOST:PORT with mutual TLS',
    adminAddress,
  ).makeOptionMandatory(),
  flag('--admin-tls-dir <dir>', 'holds ca.crt, tls.crt and tls.key; re-read on change', directory),
  flag('--listen <host:port>', 'serve /healthz, /readyz and /metrics here', hostPort),
  ...HAPROXY_FLAGS,
  flag('--service-host <name>', "the fleet's Service, to which no TCP route may lead back"),
  flag(
    '--shutdown-delay <duration>',
    'after SIGTERM, serve on for this long while not Ready',
    durationOrZero,
    '0s',
  ),
  flag(
    '--drain-timeout <duration>',
    'then give open connections this long to finish',
    duration,
    '30s',
  ),
  flag(
    '--max-metric-series <count>',
    'how many routes, Service ports and certificates each get series of their own',
    integer(0, 100_000),
    '1000',
  ),
];

export const registerProxy: Register = (program, stop) => {
  const command = program
    .command('proxy')
    .description('Run HAProxy with the config that a manager pushes, or with the last good one.')
    .addHelpText(
      'after',
      '\nExample:\n  holdfast proxy --state-dir ./state --admin unix:./state/admin.sock --port-map 80=8080',
    );
  for (const option of OPTIONS) command.addOption(option);
  addLogFlags(command).action((flags: ProxyFlags) => runProxy(flags, stop));
};
