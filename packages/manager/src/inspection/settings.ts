// What `holdfast check` and `holdfast explain` must know to translate as a manager does.
import { z } from 'zod';
import type { ManagerOptions } from '../options.ts';

const named = z.object({ namespace: z.string(), name: z.string() });

/** Each field is named after its flag. */
export const settingsView = z.object({
  instance: z.string(),
  namespace: z.string(),
  watchNamespace: z.array(z.string()).readonly(),
  allowExternalName: z.boolean().optional(),
  defaultCertificate: named.optional(),
  reserveHost: z.array(z.object({ host: z.string(), namespace: z.string() })).readonly(),
  requireReferenceGrants: z.boolean().optional(),
  adoptNginxClass: z.string().optional(),
  adoptNginxConfig: named.optional(),
  adoptNginxTcpServices: named.optional(),
  adoptNginxUdpServices: named.optional(),
  adoptNginxStrictHosts: z.boolean().optional(),
});
export type SettingsView = z.infer<typeof settingsView>;

export function settingsOf(options: ManagerOptions): SettingsView {
  const { instance, namespace, allowExternalName, defaultCertificate, adoptNginx } = options;
  return {
    instance,
    namespace,
    watchNamespace: options.watchNamespaces,
    allowExternalName,
    defaultCertificate,
    reserveHost: [...(options.reservedHosts ?? [])].flatMap(([host, namespaces]) =>
      namespaces.map((one) => ({ host, namespace: one })),
    ),
    requireReferenceGrants: options.requireReferenceGrants,
    adoptNginxClass: adoptNginx?.className,
    adoptNginxConfig: adoptNginx?.configMap,
    adoptNginxTcpServices: adoptNginx?.tcpServices,
    adoptNginxUdpServices: adoptNginx?.udpServices,
    adoptNginxStrictHosts: adoptNginx?.strictHosts,
  };
}
