import { SETTINGS_KEY, type SettingsEntry } from '@holdfast/config';
import type { FleetId, Problem } from '../contract.ts';
import {
  certificate,
  chooseCertificates,
  quote,
  resolveCertificate,
  servedSecrets,
  standInWarning,
  type CertificateChoice,
  type SecretRef,
} from '../core/index.ts';
import { DerivedTable } from '../engine/derive.ts';
import { derive, type Collection, type Reader } from '../engine/index.ts';
import {
  objectKey,
  translator,
  type ObjectTranslator,
  type Resource,
  type Writer,
} from '../translation/index.ts';
import { http3Refusal, servable } from './http3.ts';
import { toDeployment } from './to-deployment.ts';
import { classField, OWN_FIELD, resolveParameters, type Parameters } from './parameters.ts';
import type { FleetSpec } from './spec.ts';
import type { StreamLists } from './stream-spec.ts';
import { currentTraffic, recordedTraffic, type Traffic } from './traffic.ts';
import { scalesDaemonSet } from './workload-spec.ts';

/** An IngressClass or a Gateway of ours. */
export interface FleetRequest {
  readonly id: FleetId;
  readonly parameters: Parameters;
  /** For what its FleetConfig leaves out. */
  readonly defaults?: SettingsEntry;
}

/** Writes the listeners of `tcpServices` and `udpServices`, given the fleet's settings. */
type AddStreams = (
  out: Writer,
  read: Reader,
  fleet: FleetRequest & { settings: SettingsEntry; streams: StreamLists | undefined },
) => void;

/** A Gateway's proxies run in its namespace, where others can read what the proxies hold. */
function isPermitted(ref: SecretRef, parameters: Parameters): boolean {
  return parameters.of !== 'Gateway' || ref.namespace === parameters.namespace;
}

function nearestField(parameters: Parameters): string {
  return parameters.of === 'Gateway' && parameters.ownRef ? OWN_FIELD : classField(parameters);
}

/** Why a default certificate cannot be used. Without it, proxies present a self-signed one. */
function certificateProblem(
  read: Reader,
  ref: SecretRef,
  parameters: Parameters,
): Problem | undefined {
  const field = nearestField(parameters);
  if (!isPermitted(ref, parameters)) {
    return {
      severity: 'warning',
      reason: 'RefNotPermitted',
      field,
      message: `the default certificate ${quote(objectKey(ref))} is not used, since that would hand its key to this namespace`,
      fix: "Name a Secret of this namespace in the Gateway's own FleetConfig, or none in the class's.",
    };
  }
  const { refusal } = resolveCertificate(read, ref);
  if (!refusal) return undefined;
  const message = `the default certificate cannot be used: ${refusal.message}`;
  const byFlag = parameters.of === 'IngressClass' && !parameters.classRef;
  return {
    ...refusal,
    severity: 'error',
    field: byFlag ? '--default-certificate' : field,
    message,
  };
}

/** Only a warning, since one FleetConfig may serve an IngressClass and a GatewayClass. */
function ignoredStreams(parameters: Parameters, spec: FleetSpec | undefined): Problem[] {
  if (parameters.of === 'IngressClass') return [];
  return (['tcp', 'udp'] as const)
    .filter((protocol) => spec?.[`${protocol}Services`]?.length)
    .map((protocol) => ({
      severity: 'warning',
      reason: 'UnsupportedField',
      field: classField(parameters),
      message: `spec.${protocol}Services of its class's FleetConfig is ignored: it is only for an IngressClass`,
      fix: `Remove it there. A Gateway takes a listener and a ${protocol.toUpperCase()}Route.`,
    }));
}

/** Only a warning, so that a class can become a DaemonSet without holding back its Gateways. */
function ignoredScale(spec: FleetSpec | undefined): Problem[] {
  if (!spec || !scalesDaemonSet(spec)) return [];
  return [
    {
      severity: 'warning',
      reason: 'UnsupportedField',
      field: OWN_FIELD,
      message: "the scale in its FleetConfig is ignored: its class's proxies are a DaemonSet",
      fix: 'Remove replicas, autoscaling and autoscaled there.',
    },
  ];
}

function askedSettings({ defaults }: FleetRequest, { settings }: Traffic): SettingsEntry {
  const timeouts = defaults?.timeouts && { ...defaults.timeouts, ...settings.timeouts };
  return { ...defaults, ...settings, ...(timeouts && { timeouts }) };
}

function writeSettings(
  out: Writer,
  read: Reader,
  request: FleetRequest,
  traffic: Traffic,
  choice: CertificateChoice,
): void {
  const fleet = out.fleet(request.id);
  const asked = askedSettings(request, traffic);
  const noHttp3 = http3Refusal(asked);
  if (noHttp3)
    out.problem({ ...noHttp3, severity: 'warning', field: nearestField(request.parameters) });
  const entry = servable(asked);
  const ref = traffic.defaultCertificate;
  const problem = ref && certificateProblem(read, ref, request.parameters);
  if (problem)
    for (const one of [problem, ...standInWarning(problem.field, choice)]) out.problem(one);
  const [served] = servedSecrets(choice);
  if (served) entry.defaultCertificate = fleet.include(certificate, served);
  fleet.set('settings', SETTINGS_KEY, entry);
}

interface FleetConfigTranslation {
  readonly translators: ObjectTranslator[];
  /** By the owner's key, the settings that it asks for. Undefined while only its proxies know them. */
  readonly askedSettings: (read: Reader, key: string) => SettingsEntry | undefined;
}

/**
 * Gives each fleet that an object of `owners` asks for its settings and its deployment. While its
 * parameters are broken it has no deployment, so what runs is left alone, and keeps its last settings.
 */
export function translateFleetConfigs<T>(
  owners: Resource<T>,
  keyOf: (owner: T) => string,
  requestOf: (owner: T, read: Reader) => FleetRequest | undefined,
  addStreams?: AddStreams,
): FleetConfigTranslation {
  const lastGood: Collection<Traffic> = {
    create: (engine) =>
      new DerivedTable<T, Traffic>(engine, {
        source: owners,
        recovers: false,
        compute(owner, read, previous) {
          const request = requestOf(owner, read);
          if (!request) return undefined;
          return (
            currentTraffic(read, request.parameters) ??
            previous ??
            recordedTraffic(read, request.id)
          );
        },
      }),
  };

  const defaultCertificates = derive<T, CertificateChoice>(owners, (owner, read, previous) => {
    const request = requestOf(owner, read);
    if (!request) return undefined;
    const ref = read.get(lastGood, keyOf(owner))?.defaultCertificate;
    const named = ref && isPermitted(ref, request.parameters) ? [ref] : [];
    return chooseCertificates(read, named, previous);
  });

  const deployment = translator(owners, (owner, out, read) => {
    const request = requestOf(owner, read);
    if (!request) return;
    const fleet = out.fleet(request.id);
    const { spec, problems } = resolveParameters(read, request.parameters);
    for (const problem of [
      ...problems,
      ...ignoredStreams(request.parameters, spec),
      ...ignoredScale(spec),
    ])
      out.problem(problem);
    if (spec && problems.length === 0) fleet.describe({ deployment: toDeployment(spec) });
  });

  const settings = translator(owners, (owner, out, read) => {
    const request = requestOf(owner, read);
    if (!request) return;
    out.fleet(request.id);
    const traffic = read.get(lastGood, keyOf(owner));
    const choice = read.get(defaultCertificates, keyOf(owner));
    if (traffic && choice) writeSettings(out, read, request, traffic, choice);
    // Only the proxies know the settings, and a new leader must not put defaults in their place.
    else read.postpone('FleetConfig');
  });

  function askedBy(read: Reader, key: string): SettingsEntry | undefined {
    const owner = read.get(owners, key);
    const request = owner && requestOf(owner, read);
    const traffic = read.get(lastGood, key);
    return request && traffic && askedSettings(request, traffic);
  }

  if (!addStreams) return { translators: [deployment, settings], askedSettings: askedBy };

  const streams = translator(owners, (owner, out, read) => {
    const request = requestOf(owner, read);
    if (!request) return;
    const fleet = out.fleet(request.id);
    const traffic = read.get(lastGood, keyOf(owner)) ?? read.postpone('FleetConfig');
    const { streams } = traffic;
    if (streams) fleet.describe({ streams });
    const served = servable(askedSettings(request, traffic));
    addStreams(out, read, { ...request, settings: served, streams });
  });

  return { translators: [deployment, settings, streams], askedSettings: askedBy };
}
