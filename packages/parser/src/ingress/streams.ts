// TCP and UDP ports of an Ingress fleet that lead straight to Services. A FleetConfig lists them,
// and a dialect may have more.
import { ANY_HOST, listenerKey, type SettingsEntry } from '@holdfast/config';
import type { Problem } from '../contract.ts';
import {
  backendKey,
  hasEndpoints,
  noEndpoints,
  plainBackend,
  resolveServicePort,
  setBackend,
  type BackendRef,
  type Refusal,
  type Resolved,
  type ServicePortRef,
} from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import {
  OWN_TCP_PORTS,
  type ListenerPorts,
  type PortFamily,
  type StreamLists,
} from '../fleet-config/index.ts';
import { fleetPart, objectKey, type FleetWriter } from '../translation/index.ts';
import { FLEET_PREFIX } from './classes.ts';

export interface Stream {
  /** The object and the entry that ask for it. */
  readonly field: string;
  readonly protocol: 'tcp' | 'udp';
  readonly port: number;
  readonly target: Resolved<BackendRef>;
  readonly acceptProxyProtocol?: boolean;
  readonly sendProxyProtocol?: boolean;
}

/** Who a dialect says may name a client's address. `origin` is the object, or its field, that says so or should have. */
export type DefaultTrust =
  | { readonly state: 'anyone' }
  | { readonly state: 'named'; readonly origin: string }
  | {
      readonly state: 'unknown';
      readonly origin: string;
      /** Whether its default `proxyProtocol` cannot be read either. */
      readonly hidesProxyProtocol: boolean;
    };

const NAME_SENDERS = "List the balancers in trustedProxies of the class's FleetConfig.";

const proxiedKey = (ref: BackendRef): string => `${backendKey(ref)}/proxy`;

const proxiedBackend = fleetPart('proxied-backend', proxiedKey, (fleet, ref: BackendRef, read) => {
  setBackend(fleet, read, proxiedKey(ref), ref, { proxyProtocol: true });
});

export function resolveTarget(read: Reader, ref: Required<ServicePortRef>): Resolved<BackendRef> {
  const { value, refusal } = resolveServicePort(read, ref);
  return refusal ? { refusal } : { value: { ...ref, port: value.port } };
}

export function listedStreams(read: Reader, lists: StreamLists): Stream[] {
  return (['tcp', 'udp'] as const).flatMap((protocol) =>
    lists[`${protocol}Services`].map(({ service, ...entry }, position) => ({
      ...entry,
      field: `FleetConfig ${objectKey(lists)} spec.${protocol}Services[${position}]`,
      protocol,
      target: resolveTarget(read, { ...service, protocol }),
    })),
  );
}

/** Gives each port of one fleet to the first stream that asks for it. */
export class StreamPorts implements ListenerPorts {
  /** By listener key, the field of the stream that has the port. */
  readonly #taken = new Map<string, string>();

  constructor(
    private readonly read: Reader,
    readonly fleet: FleetWriter,
    readonly settings: SettingsEntry,
    private readonly trust: DefaultTrust,
  ) {}

  /**
   * Adds a stream's listener, and returns what is wrong with it. While it cannot be served the
   * port stays open and closes connections, so that the load balancer and node ports stay as they are.
   */
  open(stream: Stream): Problem | undefined {
    const { field, protocol, port, acceptProxyProtocol } = stream;
    const key = listenerKey({ protocol, port, hostname: ANY_HOST });
    const clash = this.#clash(stream, this.#taken.get(key));
    if (clash) return { ...clash, severity: 'error', field };
    this.#taken.set(key, field);

    const refusal = this.#untrusted(stream);
    const target: Resolved<BackendRef> = refusal ? { refusal } : stream.target;
    const part = stream.sendProxyProtocol ? proxiedBackend : plainBackend;
    const streams = target.value
      ? [{ weight: 1, backend: this.fleet.include(part, target.value) }]
      : [];
    // A proxy of release 0.1 refuses this field, so it is sent only where it changes something.
    const overrides = acceptProxyProtocol === !this.settings.proxyProtocol;
    const name = this.fleet.id.slice(FLEET_PREFIX.length);
    const source = { kind: 'IngressClass', namespace: '', name, section: `${protocol}-${port}` };
    this.fleet.set('listeners', key, {
      ...{ source, protocol, port, hostname: ANY_HOST, streams },
      ...(overrides && { proxyProtocol: acceptProxyProtocol }),
    });
    if (target.refusal) return { ...target.refusal, severity: 'error', field };
    return hasEndpoints(this.read, target.value) ? undefined : noEndpoints(field, target.value);
  }

  /** With the two ports that every Ingress fleet has. */
  tcp(port: number): PortFamily | undefined {
    if (port === 80) return 'HTTP';
    if (port === 443) return 'TLS';
    return this.#has('tcp', port) ? 'TCP' : undefined;
  }

  hasUdp(port: number): boolean {
    return this.#has('udp', port);
  }

  hasQuic(port: number): boolean {
    return port === 443 && this.settings.http3 !== undefined;
  }

  /** About ports 80 and 443, which the FleetConfig may have opened to anyone's PROXY header. */
  webProblems(): Problem[] {
    const { trust, settings } = this;
    if (trust.state !== 'named' || !settings.proxyProtocol || settings.trustedProxies?.length)
      return [];
    const message = `anyone's PROXY header is believed: the FleetConfig's settings leave ${trust.origin} without effect`;
    const field = 'spec.parameters';
    return [
      { severity: 'warning', reason: 'TrustedProxiesUnknown', field, message, fix: NAME_SENDERS },
    ];
  }

  /** With no `trustedProxies` a port believes anyone's PROXY header, which must never come about by accident. */
  #untrusted(stream: Stream): Refusal | undefined {
    const { trust, settings } = this;
    if (trust.state === 'anyone' || stream.protocol !== 'tcp' || settings.trustedProxies?.length)
      return undefined;
    const refusal = (why: string, fix: string): Refusal => ({
      reason: 'TrustedProxiesUnknown',
      message: `TCP port ${stream.port} closes every connection: ${trust.origin} ${why}`,
      fix,
    });
    const accepts = stream.acceptProxyProtocol ?? settings.proxyProtocol;
    if (trust.state === 'named') {
      const why = "is not in effect, so anyone's PROXY header would reach the backend";
      return accepts && stream.sendProxyProtocol ? refusal(why, NAME_SENDERS) : undefined;
    }
    if (!(accepts ?? trust.hidesProxyProtocol)) return undefined;
    return refusal(
      'cannot be read, so it is unknown who may send a PROXY header',
      "Restore or correct that, or set trustedProxies in the class's FleetConfig.",
    );
  }

  #has(protocol: Stream['protocol'], port: number): boolean {
    return this.#taken.has(listenerKey({ protocol, port, hostname: ANY_HOST }));
  }

  #clash({ protocol, port }: Stream, rival: string | undefined): Refusal | undefined {
    const unavailable = (why: string, fix: string): Refusal => ({
      reason: 'PortUnavailable',
      message: `${protocol.toUpperCase()} port ${port} is ${why}`,
      fix,
    });
    const use = protocol === 'tcp' && OWN_TCP_PORTS.get(port);
    if (use) return unavailable(`the proxies' own, for ${use}`, 'Choose another port.');
    if (protocol === 'udp' && this.hasQuic(port))
      return unavailable("the proxies' own, for HTTP/3", 'Choose another port, or turn http3 off.');
    if (rival) return unavailable(`taken by ${rival}`, 'Remove one, or give it another port.');
    return undefined;
  }
}
