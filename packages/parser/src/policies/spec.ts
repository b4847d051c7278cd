// What a front end asks for. It has the config's own form, but names Kubernetes objects where the
// config has keys of entries. Each `field` is the place in the front end's object that a problem
// with that reference points to.
import type {
  Access,
  ClientCertificate,
  ExternalAuth,
  ForwardAuth,
  Policies,
} from '@holdfast/config';
import type { Place, SecretRef } from '../core/index.ts';
import type { Includer } from '../translation/index.ts';
import type { Server } from './backends.ts';
import type { UsersRef } from './passwords.ts';

/** A Service that a policy calls. It keeps that in the fleet, and returns the key of its backend. */
export type Callee = (fleet: Includer) => string;

export interface BasicAuthSpec {
  readonly field: Place;
  readonly realm: string;
  readonly users: UsersRef;
}

export interface ForwardAuthSpec extends Omit<ForwardAuth, 'backend'> {
  readonly field: Place;
  readonly server: Server;
}

export interface AccessSpec extends Omit<Access, 'basicAuth' | 'forwardAuth'> {
  readonly basicAuth?: BasicAuthSpec;
  readonly forwardAuth?: ForwardAuthSpec;
}

export interface ClientCertificateSpec extends Omit<ClientCertificate, 'authority'> {
  readonly field: Place;
  /** Has the CAs under its key `ca.crt`. */
  readonly authority: SecretRef;
}

interface ErrorPagesSpec extends Omit<NonNullable<Policies['errorPages']>, 'backend'> {
  readonly callee: Callee;
}

interface ExternalAuthSpec extends Omit<ExternalAuth, 'backend'> {
  readonly callee: Callee;
}

export interface PolicySpec extends Omit<
  Policies,
  'access' | 'clientCertificate' | 'errorPages' | 'externalAuth'
> {
  readonly access?: AccessSpec;
  readonly clientCertificate?: ClientCertificateSpec;
  readonly errorPages?: ErrorPagesSpec;
  externalAuth?: ExternalAuthSpec;
}
