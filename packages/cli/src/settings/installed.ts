// The same objects mean other things to managers with other flags, so a command that judges a
// cluster must translate with those of the manager that is installed there.
import { childController } from '@holdfast/kube';
import { INSPECTION_PATHS } from '@holdfast/manager/inspection';
import { DEFAULT_INSTANCE } from '@holdfast/manager/options';
import { settingsView, type SettingsView } from '@holdfast/manager/settings';
import type { Settings } from '@holdfast/model';
import { describeError } from '@holdfast/telemetry/describe-error';
import type { Cluster } from '../cluster.ts';
import type { SurveyFlags } from '../commands/shared-flags.ts';
import { findManagers, type Manager } from '../live/managers.ts';
import { deployedSettings } from './deployment.ts';

/** The page costs a manager nothing, and the Deployment is a good second. */
const ANSWER_WITHIN_MS = 3_000;

type Learnt = Omit<Settings, 'flags'> & { readonly settings?: SettingsView };

async function askManagers(
  cluster: Cluster,
  flags: SurveyFlags,
  signal: AbortSignal,
): Promise<Learnt> {
  const managers = await findManagers(flags, () => cluster, signal);
  const asking = childController(signal);
  const ask = async (manager: Manager): Promise<Learnt> => {
    const page = await manager.ask(INSPECTION_PATHS.settings, asking.signal, ANSWER_WITHIN_MS);
    const { data: settings } = settingsView.safeParse(page);
    if (!settings) throw new Error('its answer is not the settings of a Holdfast manager');
    return { source: 'manager', name: manager.name, settings };
  };
  // The managers of one installation nearly always fail alike, so the first speaks for all.
  const noneTold = ({ errors }: AggregateError): never => {
    throw new Error(`${managers[0]?.name ?? ''} did not tell`, { cause: errors[0] });
  };
  return Promise.any(managers.map(ask))
    .catch((error: unknown) => noneTold(error as AggregateError))
    .finally(() => asking.abort());
}

async function learn(cluster: Cluster, flags: SurveyFlags, signal: AbortSignal): Promise<Learnt> {
  const failures: string[] = [];
  const failed = (error: unknown): undefined => {
    signal.throwIfAborted();
    failures.push(describeError(error));
  };
  const asked = await askManagers(cluster, flags, signal).catch(failed);
  if (asked) return asked;
  const deployed = await deployedSettings(cluster, flags, signal).catch(failed);
  return { source: deployed ? 'deployment' : 'flags', ...deployed, failures };
}

function overlaid(given: SurveyFlags, installed: SettingsView): SurveyFlags {
  const either = <T>(own: readonly T[], theirs: readonly T[]): readonly T[] =>
    own.length > 0 ? own : theirs;
  return {
    ...given,
    // --instance only finds the pods. A manager that is named by its address may be of any.
    instance:
      given.manager.length > 0 && given.instance === DEFAULT_INSTANCE
        ? installed.instance
        : given.instance,
    managerNamespace: given.managerNamespace ?? installed.namespace,
    watchNamespace: either(given.watchNamespace, installed.watchNamespace),
    allowExternalName: given.allowExternalName ?? installed.allowExternalName,
    defaultCertificate: given.defaultCertificate ?? installed.defaultCertificate,
    reserveHost: either(given.reserveHost, installed.reserveHost),
    requireReferenceGrants: given.requireReferenceGrants ?? installed.requireReferenceGrants,
    adoptNginxClass: given.adoptNginxClass ?? installed.adoptNginxClass,
    adoptNginxConfig: given.adoptNginxConfig ?? installed.adoptNginxConfig,
    adoptNginxTcpServices: given.adoptNginxTcpServices ?? installed.adoptNginxTcpServices,
    adoptNginxUdpServices: given.adoptNginxUdpServices ?? installed.adoptNginxUdpServices,
    adoptNginxStrictHosts: given.adoptNginxStrictHosts ?? installed.adoptNginxStrictHosts,
  };
}

/** As a person would give them to this command. */
function asWords(flags: SurveyFlags): string[] {
  const named = (ref: SurveyFlags['defaultCertificate']): string | undefined =>
    ref && `${ref.namespace}/${ref.name}`;
  const values = {
    instance: flags.instance !== DEFAULT_INSTANCE && flags.instance,
    'manager-namespace': flags.managerNamespace,
    'watch-namespace': flags.watchNamespace.join(','),
    'allow-external-name': flags.allowExternalName,
    'default-certificate': named(flags.defaultCertificate),
    'reserve-host': flags.reserveHost
      .map(({ host, namespace }) => `${host}=${namespace}`)
      .join(','),
    'require-reference-grants': flags.requireReferenceGrants,
    'adopt-nginx-class': flags.adoptNginxClass,
    'adopt-nginx-config': flags.adoptNginxClass && named(flags.adoptNginxConfig),
    'adopt-nginx-tcp-services': flags.adoptNginxClass && named(flags.adoptNginxTcpServices),
    'adopt-nginx-udp-services': flags.adoptNginxClass && named(flags.adoptNginxUdpServices),
    'adopt-nginx-strict-hosts': flags.adoptNginxStrictHosts,
  };
  return Object.entries(values).flatMap(([name, value]) =>
    value ? `--${name}${value === true ? '' : `=${value}`}` : [],
  );
}

/** The flags that were given, and the installed manager's wherever none was. It never fails for want of one. */
export async function withInstalledSettings<Given extends SurveyFlags>(
  given: Given,
  cluster: Cluster,
  signal: AbortSignal,
): Promise<{ flags: Given; settings: Settings }> {
  const { settings, ...origin }: Learnt = given.ignoreManager
    ? { source: 'flags' }
    : await learn(cluster, given, signal);
  const flags = { ...given, ...(settings && overlaid(given, settings)) };
  return { flags, settings: { ...origin, flags: asWords(flags) } };
}
