// What a front end asks for. It has the config's own form, but names Kubernetes objects where the
// config has keys of entries. Each `field` is the place in the front end's object that a problem
// with that reference points to.
import type { Access, ClientCertificate, ForwardAuth, Policies } from '@holdfast/config';
import type { BackendRef, SecretRef } from '../core/index.ts';
import type { Server } from './backends.ts';
import type { UsersRef } from './passwords.ts';

export interface BasicAuthSpec {
  readonly field: string;
  readonly realm: string;
  readonly users: UsersRef;
}

export interface ForwardAuthSpec extends Omit<ForwardAuth, 'backend'> {
  readonly field: string;
  readonly server: Server;
}

export interface AccessSpec extends Omit<Access, 'basicAuth' | 'forwardAuth'> {
  readonly basicAuth?: BasicAuthSpec;
  readonly forwardAuth?: ForwardAuthSpec;
}

export interface ClientCertificateSpec extends Omit<ClientCertificate, 'authority'> {
  readonly field: string;
  /** Has the CAs under its key `ca.crt`. */
  readonly authority: SecretRef;
}

export interface ErrorPagesSpec extends Omit<NonNullable<Policies['errorPages']>, 'backend'> {
  readonly service: BackendRef;
}

export interface PolicySpec extends Omit<Policies, 'access' | 'clientCertificate' | 'errorPages'> {
  readonly access?: AccessSpec;
  readonly clientCertificate?: ClientCertificateSpec;
  readonly errorPages?: ErrorPagesSpec;
}
