import { settings as settingsSchema, type Settings, type SettingsEntry } from '@holdfast/config';
import type { FleetId } from '../contract.ts';
import type { SecretRef } from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import { observations } from '../translation/index.ts';
import { toSettings } from './layers.ts';
import { resolveParameters, type Parameters } from './parameters.ts';

/** The part of a FleetConfig that reaches the proxies. */
export interface Traffic {
  readonly settings: SettingsEntry;
  readonly defaultCertificate: SecretRef | undefined;
}

function secretRef(namespace?: string, name?: string): SecretRef | undefined {
  return namespace && name ? { namespace, name } : undefined;
}

/** Undefined while a FleetConfig is missing or unreadable. */
export function currentTraffic(read: Reader, parameters: Parameters): Traffic | undefined {
  const { spec } = resolveParameters(read, parameters);
  if (!spec) return undefined;
  const named = secretRef(spec.defaultCertificate?.namespace, spec.defaultCertificate?.name);
  const fallback = parameters.of === 'IngressClass' ? read.options.defaultCertificate : undefined;
  return { settings: toSettings(spec), defaultCertificate: named ?? fallback };
}

function parseSettings(json: string): Settings | undefined {
  try {
    return settingsSchema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/** What an earlier leader left on the fleet's Deployment, where a tenant may have edited it. */
export function recordedTraffic(read: Reader, fleet: FleetId): Traffic | undefined {
  const json = read.get(observations, fleet)?.recordedSettings;
  const recorded = json === undefined ? undefined : parseSettings(json);
  if (!recorded) return undefined;
  const { defaultCertificate = '', ...settings } = recorded;
  const [, namespace, name] =
    /^([-a-z0-9]+)\/([a-z0-9][-.a-z0-9]*)$/.exec(defaultCertificate) ?? [];
  return { settings, defaultCertificate: secretRef(namespace, name) };
}
