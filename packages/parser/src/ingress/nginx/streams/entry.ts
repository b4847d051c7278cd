// One entry of ingress-nginx's `tcp-services` or `udp-services` ConfigMap:
//
//   "22": git/ssh:2222:PROXY:PROXY     the first PROXY is expected of clients, the second is sent on
//
// An entry that ingress-nginx skips is refused, even if its meaning is plain, as with a final
// newline. Serving it would publish a Service that was not reachable before.
import {
  about,
  isPort,
  portOf,
  quote,
  refuse,
  services,
  type BackendRef,
  type Resolved,
  type ServicePortRef,
} from '../../../core/index.ts';
import type { Reader } from '../../../engine/index.ts';
import { objectKey } from '../../../translation/index.ts';
import { resolveTarget, type Stream } from '../../streams.ts';

/** Where ingress-nginx itself listens by default. It skips these for TCP and UDP alike. */
const NGINX_PORTS = [80, 442, 443, 8181, 10245, 10246, 10247, 10254];

const ENTRY = /^([-a-z0-9]{1,63})\/([-a-z0-9]{1,63}):(\+?\d+|[-a-z0-9]{0,63})(?::(.*))?$/s;
const NUMBER = /^\+?\d+$/;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3})$/;

export interface Entry extends Omit<Stream, 'field'> {
  /** What follows the Service's port, if some of that has no effect. */
  readonly ignoredOptions: string | undefined;
}

/** ingress-nginx wants an ExternalName Service to list the port, and dials its `targetPort`. */
function targetOf(read: Reader, ref: Required<ServicePortRef>): Resolved<BackendRef> {
  const resolved = resolveTarget(read, ref);
  const service = read.get(services, objectKey(ref));
  if (resolved.refusal || service?.externalName === undefined) return resolved;
  const [name, subject] = [`Service ${quote(objectKey(ref))}`, about('Service', ref)];
  if (LOOPBACK.test(service.externalName)) {
    const message = `${name} has a loopback address as its externalName`;
    return refuse('InvalidExternalName', message, 'Name another host.', subject);
  }
  const listed = portOf(service, ref);
  const port = listed?.targetPort ?? listed?.port;
  if (isPort(port)) return { value: { ...ref, port } };
  return refuse(
    'PortNotFound',
    `${name} is of type ExternalName, and does not list port ${ref.port} with a number as its targetPort`,
    "Add that to the Service's spec.ports.",
    subject,
  );
}

function proxyOptions(
  protocol: Entry['protocol'],
  text = '',
): Pick<Entry, 'acceptProxyProtocol' | 'sendProxyProtocol' | 'ignoredOptions'> {
  const words = text.split(':');
  const isOn = (position: number): boolean =>
    protocol === 'tcp' && words[position]?.toUpperCase() === 'PROXY';
  const [accept, send] = [isOn(0), isOn(1) && words.length === 2];
  const isUnderstood = words.filter(Boolean).length === Number(accept) + Number(send);
  return {
    // The main ConfigMap's `use-proxy-protocol` is only for HTTP and HTTPS.
    ...(protocol === 'tcp' && { acceptProxyProtocol: accept, sendProxyProtocol: send }),
    ignoredOptions: isUnderstood ? undefined : text,
  };
}

export function readEntry(
  read: Reader,
  protocol: Entry['protocol'],
  key: string,
  value: string,
): Resolved<Entry> {
  const port = Number(key);
  if (!NUMBER.test(key) || !isPort(port))
    return refuse('InvalidStream', `${quote(key)} is no port`, 'Use a number from 1 to 65535.');
  if (NGINX_PORTS.includes(port)) {
    return refuse(
      'PortUnavailable',
      `ingress-nginx keeps port ${port} for itself, and skips this entry`,
      'Remove the entry, or give it another port.',
    );
  }
  const [, namespace, name, written = '', options] = ENTRY.exec(value) ?? [];
  if (namespace === undefined || name === undefined) {
    return refuse(
      'InvalidStream',
      `${quote(value)} does not name a Service's port`,
      `Use NAMESPACE/NAME:PORT${protocol === 'tcp' ? '[:PROXY[:PROXY]]' : ''}, with no spaces or line breaks.`,
    );
  }
  const wanted = NUMBER.test(written) ? Number(written) : written;
  const target = targetOf(read, { namespace, name, port: wanted, protocol });
  return { value: { protocol, port, target, ...proxyOptions(protocol, options) } };
}
