import type { HostPattern, SettingsEntry } from '@holdfast/config';
import type { FleetId } from '../contract.ts';
import type { Reader } from '../engine/index.ts';
import type { FleetPart, FleetWriter, ObjectTranslator, Writer } from '../translation/index.ts';
import type { Ingress } from './ingresses.ts';
import type { FleetHost } from './owners.ts';
import type { DefaultTrust, StreamPorts } from './streams.ts';

/**
 * What annotations add to the Ingress API. `nginx/` implements it and `apis.ts` joins the two, so
 * nothing in this folder imports from that one.
 */
export interface Dialect {
  /** The other names under which a namespace's rules for a host are served. */
  aliases(read: Reader, target: FleetHost, namespace: string): readonly HostPattern[];
  /** Whether annotations, its own or a neighbour's, or its class's defaults affect an Ingress. */
  affects(read: Reader, fleet: FleetId, ingress: Ingress): boolean;
  /** Writes the routes of an Ingress that it affects or a RoutePolicy targets, in place of the plain ones. */
  addRoutes(read: Reader, out: Writer, fleet: FleetWriter, ingress: Ingress): void;
  /** Whether it asks that its TLS connections be passed on unread. */
  passesTlsThrough(ingress: Ingress): boolean;
  /** Whether any Ingress has a host's TLS connections passed on unread. */
  isPassedThrough(read: Reader, target: FleetHost): boolean;
  /** The listener of one TLS host. */
  readonly tlsListener: FleetPart<HostPattern>;
  /** The settings of a fleet, where its FleetConfig gives none. */
  defaultSettings(read: Reader, fleet: FleetId): SettingsEntry | undefined;
  /** Which senders those settings are meant to trust. */
  defaultTrust(read: Reader, fleet: FleetId): DefaultTrust;
  /** Opens more TCP and UDP ports, after those of the FleetConfig. */
  addStreams(read: Reader, out: Writer, ports: StreamPorts): void;
  readonly translators: readonly ObjectTranslator[];
}
