import type { FailureKind, ManagerOptions } from '@holdfast/manager';
import { EXIT, ExitError } from '../exit.ts';
import { addLogFlags } from '../flags.ts';
import { VERSION } from '../version.ts';
import { MANAGER_FLAGS, translationOptions, type ManagerFlags } from './manager-flags.ts';
import type { Register } from './subcommand.ts';

const EXIT_CODES: Readonly<Record<FailureKind, number>> = {
  'api-unreachable': 3,
  'leadership-lost': 4,
  refused: 5,
  'no-proxy': 6,
};

function checkTogether(flags: ManagerFlags): void {
  const { leaseDuration, renewDeadline, retryPeriod } = flags;
  if (leaseDuration <= renewDeadline || renewDeadline <= retryPeriod)
    throw new ExitError(EXIT.usage, 'need --lease-duration > --renew-deadline > --retry-period');
  if (flags.proxyTlsDir === undefined && flags.proxy.some(({ address }) => address.type === 'tcp'))
    throw new ExitError(
      EXIT.usage,
      '--proxy on TCP needs mutual TLS: add --proxy-tls-dir, or use unix:PATH',
    );
  if (flags.webhookRefuse && !flags.webhookListen)
    throw new ExitError(EXIT.usage, '--webhook-refuse needs --webhook-listen');
}

function toOptions(flags: ManagerFlags, contextNamespace: string | undefined): ManagerOptions {
  const { proxyImage: image, gatewayClass } = flags;
  const election = {
    leaseDurationMs: flags.leaseDuration,
    renewDeadlineMs: flags.renewDeadline,
    retryPeriodMs: flags.retryPeriod,
  };
  return {
    version: VERSION,
    instance: flags.instance,
    namespace: flags.namespace ?? contextNamespace ?? 'default',
    watchNamespaces: flags.watchNamespace,
    nodeName: process.env.NODE_NAME,
    listen: flags.listen,
    startupTimeoutMs: flags.startupTimeout,
    requiredCrds: flags.requireCrd,
    syncMode: flags.syncMode,
    pollIntervalMs: flags.pollInterval,
    election: flags.leaderElect ? election : undefined,
    handRunProxies: flags.proxy,
    proxyTlsDir: flags.proxyTlsDir,
    publishAddresses: flags.publishAddress,
    provisioning: image
      ? {
          image,
          pullPolicy: flags.proxyImagePullPolicy,
          pullSecrets: flags.proxyImagePullSecret,
          certificateLifetimeMs: flags.adminCertificateLifetime,
        }
      : undefined,
    gatewayClass: gatewayClass
      ? {
          name: gatewayClass,
          owner: flags.gatewayClassOwner,
          parameters: flags.gatewayClassParameters,
        }
      : undefined,
    webhook: flags.webhookListen && {
      listen: flags.webhookListen,
      refuse: flags.webhookRefuse ?? false,
      certificateLifetimeMs: flags.adminCertificateLifetime,
    },
    keepClasses: true,
    ...translationOptions(flags),
  };
}

async function run(flags: ManagerFlags, stop: AbortSignal): Promise<void> {
  checkTogether(flags);
  const { KubeconfigError, loadKubeconfig } = await import('@holdfast/kube');
  const { createLogger, describeError } = await import('@holdfast/telemetry');
  const { ManagerFailure, runManager } = await import('@holdfast/manager');
  const logger = createLogger({
    level: flags.logLevel,
    format: flags.logFormat,
    stream: process.stderr,
  });
  try {
    const access = loadKubeconfig(flags.kubeconfig, process.env, flags.context);
    await runManager(toOptions(flags, access.namespace), access, logger, stop);
  } catch (cause) {
    if (cause instanceof KubeconfigError) throw new ExitError(EXIT.usage, describeError(cause));
    if (cause instanceof ManagerFailure)
      throw new ExitError(EXIT_CODES[cause.kind], describeError(cause));
    throw cause;
  }
}

export const registerManager: Register = (program, stop) => {
  const command = program
    .command('manager')
    .description("Follow the cluster's routes and, as the leader, publish them to the proxies.")
    .addHelpText(
      'after',
      '\nExample:\n  holdfast manager --proxy ingress/holdfast=unix:./state/admin.sock --publish-address 192.0.2.10',
    );
  for (const option of MANAGER_FLAGS) command.addOption(option);
  addLogFlags(command).action((flags: ManagerFlags) => run(flags, stop));
};
