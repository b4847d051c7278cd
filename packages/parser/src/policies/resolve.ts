// Follows a policy's references. Any that cannot be used throws `Closed`.
import type { BasicAuth, ClientCertificate, ForwardAuth, Policies } from '@holdfast/config';
import type { Problem } from '../contract.ts';
import { placed } from '../core/index.ts';
import type { Reader } from '../engine/index.ts';
import type { Includer } from '../translation/index.ts';
import { authority, requireAuthority } from './authorities.ts';
import { includeServer } from './backends.ts';
import { orClosed, requireFetched } from './closing.ts';
import { checkUsers, usersSecret } from './passwords.ts';
import type {
  BasicAuthSpec,
  Callee,
  ClientCertificateSpec,
  ForwardAuthSpec,
  PolicySpec,
} from './spec.ts';

interface Resolver extends Includer {
  readonly read: Reader;
  warn(problem: Problem): void;
}

function basicAuth(resolver: Resolver, { field, realm, users }: BasicAuthSpec): BasicAuth {
  requireFetched(resolver.read, 'Secret', users);
  const { warning } = orClosed(field, checkUsers(resolver.read, users));
  if (warning)
    resolver.warn({ ...warning, severity: 'warning', ...placed(field, warning.subject) });
  return { realm, secret: resolver.include(usersSecret, users) };
}

function forwardAuth(resolver: Resolver, { field, server, ...rest }: ForwardAuthSpec): ForwardAuth {
  return { backend: orClosed(field, includeServer(resolver.read, resolver, server)), ...rest };
}

function clientCertificate(
  resolver: Resolver,
  { field, authority: secret, ...rest }: ClientCertificateSpec,
): ClientCertificate {
  requireAuthority(resolver.read, field, secret);
  return { authority: resolver.include(authority, secret), ...rest };
}

function withBackend<Rest extends object>(
  resolver: Resolver,
  { callee, ...rest }: Rest & { readonly callee: Callee },
): Omit<Rest, 'callee'> & { backend: string } {
  return { backend: callee(resolver), ...rest };
}

/** A feature that refers to no object passes through as it is. */
export function resolvePolicy(resolver: Resolver, spec: PolicySpec): Policies {
  const { access, clientCertificate: certificate, errorPages, externalAuth, ...rest } = spec;
  const entry: Policies = rest;
  if (access) {
    const { basicAuth: basic, forwardAuth: forward, ...addresses } = access;
    entry.access = {
      ...addresses,
      ...(basic && { basicAuth: basicAuth(resolver, basic) }),
      ...(forward && { forwardAuth: forwardAuth(resolver, forward) }),
    };
  }
  if (certificate) entry.clientCertificate = clientCertificate(resolver, certificate);
  if (errorPages) entry.errorPages = withBackend(resolver, errorPages);
  if (externalAuth) entry.externalAuth = withBackend(resolver, externalAuth);
  return entry;
}
