import { MANAGER_NAME } from '@holdfast/config';
import type { FleetOwner } from '@holdfast/parser';
import type { Context } from '../context.ts';
import type { AdminCredentials } from '../publishing/admin-client.ts';
import type { Validity } from './certificates.ts';
import {
  certificates,
  decode,
  encode,
  keepAuthority,
  type SecretData,
} from './stored-authority.ts';
import { commonName, isDue, isIssuedBy, tenureOf, type KeyPair, type Tenure } from './validity.ts';

const REREAD_AFTER_MS = 60_000;
const FLEET_DOMAIN = '.fleet.holdfast.internal';

export interface FleetCredentials {
  readonly data: SecretData;
  readonly renewInMs: number;
}

/**
 * The name in a fleet's certificate. It has the owner's uid, so that a namesake's credentials are
 * worth nothing to a Gateway made anew. An IngressClass's pods outlive the class, so they keep the
 * name that they have: their Secret is in the manager's namespace, where no tenant can choose it.
 */
export function proxyName({ kind, uid }: FleetOwner, stored: SecretData | undefined): string {
  const kept = kind === 'IngressClass' ? commonName(decode(stored)) : undefined;
  return kept?.endsWith(FLEET_DOMAIN) ? kept : uid + FLEET_DOMAIN;
}

/** The CA behind the admin API's mutual TLS, kept in the Secret `<instance>-ca`. */
export class AdminAuthority {
  private held: { readonly pair: KeyPair; readonly readAt: number } | undefined;
  private reading: Promise<KeyPair> | undefined;
  private own: { readonly pair: KeyPair; readonly ca: string; readonly tenure: Tenure } | undefined;

  constructor(
    private readonly context: Context,
    private readonly lifetimeMs: number,
  ) {}

  /** For talking to one fleet's proxies, and no other's. Once read, it needs no API server. */
  async clientCredentials(servername: string, signal: AbortSignal): Promise<AdminCredentials> {
    const authority = this.held?.pair ?? (await this.current(signal));
    const validity = this.validity(this.lifetimeMs);
    if (this.own?.ca !== authority.cert || isDue(this.own.tenure, validity.now)) {
      const pair = await (
        await certificates()
      ).issue(authority, 'clientAuth', MANAGER_NAME, validity);
      this.own = { pair, ca: authority.cert, tenure: tenureOf(pair) };
    }
    return { ...this.own.pair, ca: authority.cert, servername };
  }

  /** The data of a fleet's Secret: what is stored, unless that is due for renewal or not its own. */
  async fleetCredentials(
    name: string,
    stored: SecretData | undefined,
    signal: AbortSignal,
  ): Promise<FleetCredentials> {
    const authority = await this.current(signal);
    const validity = this.validity(this.lifetimeMs);
    let pair = decode(stored);
    if (!isIssuedBy(authority, pair, name) || isDue(tenureOf(pair), validity.now))
      pair = await (await certificates()).issue(authority, 'serverAuth', name, validity);
    return { data: encode(authority, pair), renewInMs: tenureOf(pair).renewAt - validity.now };
  }

  /** The same for a fleet whose owner is unknown. Undefined unless we issued what is stored. */
  async renewedCredentials(
    stored: SecretData,
    signal: AbortSignal,
  ): Promise<FleetCredentials | undefined> {
    const pair = decode(stored);
    const name = commonName(pair);
    const ours = name?.endsWith(FLEET_DOMAIN) && isIssuedBy(await this.current(signal), pair, name);
    return name && ours ? this.fleetCredentials(name, stored, signal) : undefined;
  }

  private async current(signal: AbortSignal): Promise<KeyPair> {
    const { clock } = this.context;
    if (this.held && clock.now() - this.held.readAt < REREAD_AFTER_MS) return this.held.pair;
    this.reading ??= this.read(signal).finally(() => (this.reading = undefined));
    this.held = { pair: await this.reading, readAt: clock.now() };
    return this.held.pair;
  }

  private read(signal: AbortSignal): Promise<KeyPair> {
    const { namespace, instance } = this.context.options;
    const metadata = { namespace, name: `${instance}-ca` };
    const home = { metadata, subject: 'Holdfast admin CA', purpose: 'the admin API' };
    return keepAuthority(this.context, home, signal);
  }

  private validity(lifetimeMs: number): Validity {
    return { now: this.context.clock.date().getTime(), lifetimeMs };
  }
}
