import { settings as settingsSchema, type SettingsEntry } from '@holdfast/config';
import type { z } from 'zod';
import type { FleetId } from '../contract.ts';
import type { SecretRef } from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { observations } from '../translation/index.ts';
import { toSettings } from './layers.ts';
import { resolveParameters, type Parameters } from './parameters.ts';
import type { FleetSpec } from './spec.ts';
import { streamLists, type StreamLists } from './stream-spec.ts';

/** The part of a FleetConfig that reaches the proxies. */
export interface Traffic {
  readonly settings: SettingsEntry;
  readonly defaultCertificate: SecretRef | undefined;
  readonly streams: StreamLists | undefined;
}

function secretRef(namespace?: string, name?: string): SecretRef | undefined {
  return namespace && name ? { namespace, name } : undefined;
}

function streamsOf(
  read: Reader,
  { of, classRef }: Parameters,
  { tcpServices = [], udpServices = [] }: FleetSpec,
): StreamLists | undefined {
  if (of !== 'IngressClass' || !classRef || tcpServices.length + udpServices.length === 0)
    return undefined;
  // Only a FleetConfig in the manager's namespace may have them.
  return { namespace: read.options.namespace, name: classRef.name, tcpServices, udpServices };
}

/** Undefined while a FleetConfig is missing or unreadable. */
export function currentTraffic(read: Reader, parameters: Parameters): Traffic | undefined {
  const { spec } = resolveParameters(read, parameters);
  if (!spec) return undefined;
  const named = secretRef(spec.defaultCertificate?.namespace, spec.defaultCertificate?.name);
  const fallback = parameters.of === 'IngressClass' ? read.options.defaultCertificate : undefined;
  return {
    settings: toSettings(spec),
    defaultCertificate: named ?? fallback,
    streams: streamsOf(read, parameters, spec),
  };
}

function parseRecord<T>(schema: z.ZodType<T>, json: string | undefined): T | undefined {
  if (json === undefined) return undefined;
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/** An empty list in place of a missing one would override the list of an adopted class's ConfigMap. */
const recordedSchema = settingsSchema.extend({
  trustedProxies: settingsSchema.shape.trustedProxies.unwrap().optional(),
});

/** What an earlier leader left on the fleet's Deployment, where a tenant may have edited it. */
export function recordedTraffic(read: Reader, fleet: FleetId): Traffic | undefined {
  const { recordedSettings, recordedStreams } = read.get(observations, fleet) ?? {};
  const recorded = parseRecord(recordedSchema, recordedSettings);
  const streams = parseRecord(streamLists, recordedStreams);
  if (!recorded || (recordedStreams !== undefined && !streams)) return undefined;
  const { defaultCertificate = '', ...settings } = recorded;
  const [, namespace, name] =
    /^([-a-z0-9]+)\/([a-z0-9][-.a-z0-9]*)$/.exec(defaultCertificate) ?? [];
  return { settings, defaultCertificate: secretRef(namespace, name), streams };
}
