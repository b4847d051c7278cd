import type { Problem } from '../contract.ts';
import { aboutMissing, quote, type Refusal } from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { objectKey } from '../translation/index.ts';
import { overlay } from './layers.ts';
import { fleetConfigs, type FleetSpec } from './spec.ts';
import { restrict } from './tenant-rules.ts';

const GROUP = 'holdfast.dev';
const KIND = 'FleetConfig';

/** The `parameters` of an IngressClass, or a `parametersRef` of the Gateway API. */
export interface ParametersRef {
  readonly group?: string;
  readonly apiGroup?: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
}

/** What an IngressClass, a GatewayClass or a Gateway asks for. */
export type Parameters =
  | { readonly of: 'IngressClass' | 'GatewayClass'; readonly classRef: ParametersRef | undefined }
  | {
      readonly of: 'Gateway';
      readonly namespace: string;
      readonly classRef: ParametersRef | undefined;
      readonly ownRef: ParametersRef | undefined;
    };

export interface Resolution {
  /** Without the fields that were refused. Undefined when a FleetConfig is missing or unreadable. */
  readonly spec: FleetSpec | undefined;
  /** Each has the reason `InvalidParameters`, as Gateway API's `Accepted` condition wants. */
  readonly problems: readonly Problem[];
}

const CLASS_FIELD = {
  IngressClass: 'spec.parameters',
  GatewayClass: 'spec.parametersRef',
  Gateway: 'spec.gatewayClassName',
};
export const OWN_FIELD = 'spec.infrastructure.parametersRef';

/** The field of the object through which its class's FleetConfig is reached. */
export function classField({ of }: Parameters): string {
  return CLASS_FIELD[of];
}

interface Layer {
  readonly ref: ParametersRef | undefined;
  readonly field: string;
  readonly namespace: string;
  readonly trusted: boolean;
}

function isFleetConfig({ kind, group, apiGroup }: ParametersRef): boolean {
  return kind === KIND && (group ?? apiGroup) === GROUP;
}

/** Whether a class's trusted FleetConfig lists TCP or UDP ports, or cannot be read and so may. */
export function mayListStreams(read: Reader, ref: ParametersRef | undefined): boolean {
  const { namespace } = read.options;
  if (!ref || !isFleetConfig(ref) || (ref.namespace ?? namespace) !== namespace) return false;
  const config = read.get(fleetConfigs, objectKey({ namespace, name: ref.name }));
  if (!config?.spec) return config !== undefined;
  const { tcpServices = [], udpServices = [] } = config.spec;
  return tcpServices.length + udpServices.length > 0;
}

function addLayer(read: Reader, base: FleetSpec, layer: Layer): Resolution {
  const { ref, field, namespace } = layer;
  if (!ref) return { spec: base, problems: [] };
  const refused = (why: Omit<Refusal, 'reason'>, spec?: FleetSpec): Resolution => ({
    spec,
    problems: [{ severity: 'error', reason: 'InvalidParameters', field, ...why }],
  });

  if (!isFleetConfig(ref)) {
    const given = quote(`${ref.group ?? ref.apiGroup ?? ''}/${ref.kind}`);
    return refused({
      message: `parameters of kind ${given} are not supported`,
      fix: `Use ${GROUP}/${KIND}.`,
    });
  }
  const key = objectKey({ namespace, name: ref.name });
  const named = `${KIND} ${quote(key)}`;
  const config = read.get(fleetConfigs, key);
  if (!config) {
    return refused({
      subject: aboutMissing(KIND, { namespace, name: ref.name }),
      message: `${named} does not exist`,
      fix: 'Create it, or correct or remove the reference.',
    });
  }
  if (!config.spec) {
    const flaws = config.problems.map((flaw) => `${flaw.field}: ${flaw.message}`);
    return refused({
      message: `${named} is invalid: ${flaws.join('; ')}`,
      fix: `Correct the ${KIND}.`,
    });
  }

  const { allowed, forbidden } = layer.trusted
    ? { allowed: config.spec, forbidden: [] }
    : restrict(config.spec, namespace, base);
  const spec = overlay(base, allowed);
  if (allowed.defaultCertificate) {
    spec.defaultCertificate = { namespace, ...allowed.defaultCertificate };
  }
  const store = allowed.rateLimitStore;
  if (store?.passwordSecretRef)
    spec.rateLimitStore = {
      ...store,
      passwordSecretRef: { namespace, ...store.passwordSecretRef },
    };
  if (forbidden.length === 0) return { spec, problems: [] };
  return refused(
    {
      message: `${named} is a tenant's, and may not set ${forbidden.join(', ')}`,
      fix: `Remove that, or have it set in the class's ${KIND}, in namespace ${read.options.namespace}.`,
    },
    spec,
  );
}

function classLayer({ options }: Reader, parameters: Parameters): Layer {
  const ref = parameters.classRef;
  const namespace = ref?.namespace ?? options.namespace;
  return {
    ref,
    field: classField(parameters),
    namespace,
    trusted: namespace === options.namespace,
  };
}

/** The key of the FleetConfig that a resolved field of `service` is from. A Gateway cannot replace its class's. */
export function serviceFieldOrigin(
  read: Reader,
  parameters: Parameters,
  field: 'ports' | 'nodePorts',
): string {
  const layer = classLayer(read, parameters);
  const isOwn = parameters.of === 'Gateway' && !addLayer(read, {}, layer).spec?.service?.[field];
  const { namespace, ref } = isOwn ? { ...parameters, ref: parameters.ownRef } : layer;
  return objectKey({ namespace, name: ref?.name ?? '' });
}

/** A Gateway's own FleetConfig laid over its class's. */
export function resolveParameters(read: Reader, parameters: Parameters): Resolution {
  const ofClass = addLayer(read, {}, classLayer(read, parameters));
  if (parameters.of !== 'Gateway') return ofClass;
  const own = addLayer(read, ofClass.spec ?? {}, {
    ref: parameters.ownRef,
    field: OWN_FIELD,
    namespace: parameters.namespace,
    trusted: false,
  });
  return { spec: ofClass.spec && own.spec, problems: [...ofClass.problems, ...own.problems] };
}
