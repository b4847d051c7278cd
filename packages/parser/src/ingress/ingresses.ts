import { ANY_HOST, dnsName, type HostPattern, type PathMatch, type Source } from '@holdfast/config';
import type { V1IngressBackend, V1IngressSpec } from '@kubernetes/client-node';
import type { ParserOptions, Problem, RawObject } from '../contract.ts';
import { objectRank, placed, quote, type Place } from '../core/index.ts';
import { compact, resource } from '../translation/index.ts';
import { writtenAnnotations, type WrittenAnnotations } from './annotations.ts';
import { readPath } from './paths.ts';
import { reducedSpecs, sizeRefusal } from './size.ts';
import { tlsField } from './tls-field.ts';

/** A path of a rule, or the default backend for one host. */
export interface IngressRoute {
  /** Its field, relative to `spec`. */
  readonly section: string;
  readonly host: HostPattern;
  readonly path: PathMatch;
  /** The path as written, if that is not `path.value`. An annotation can make a regex of it. */
  readonly written?: string;
  /** What is wrong with it as plain text. An error closes the route. */
  readonly flaw?: Problem;
  /** Set on a closed route for which there is no room on the aliases of its host. */
  readonly skipsAliases?: boolean;
  /** Set on a closed route whose annotations are dropped, since they may have protected it. */
  readonly guarded?: boolean;
  /** Undefined for a closed route. */
  readonly backend: { readonly name: string; readonly port: number | string } | undefined;
}

export interface TlsBlock {
  readonly position: number;
  /** Undefined for hosts that are content with the default certificate. */
  readonly secretName: string | undefined;
  readonly hosts: readonly HostPattern[];
}

export interface Ingress {
  readonly source: Source;
  readonly rank: string;
  readonly className: string | undefined;
  readonly routes: readonly IngressRoute[];
  /** Set if it is too large to serve: a few merged paths for each host, which cover all of `routes`. */
  readonly covers?: readonly IngressRoute[];
  /** The hosts of rules that make no route. */
  readonly bareHosts: readonly HostPattern[];
  readonly tls: readonly TlsBlock[];
  /** Those of ingress-nginx, if it has any. */
  readonly annotations: WrittenAnnotations | undefined;
  /** What is wrong with it whatever else is in the cluster. */
  readonly flaws: readonly Problem[];
}

export const FALLBACK: PathMatch = { type: 'fallback' };
const DEFAULT_BACKEND = 'defaultBackend';

export function backendField({ section }: Pick<IngressRoute, 'section'>): string {
  return section === DEFAULT_BACKEND ? `spec.${section}` : `spec.${section}.backend`;
}

export function writtenPath({ path, written }: IngressRoute): string {
  return written ?? ('value' in path ? path.value : '/');
}

/** The route by which a default backend takes what is left on all other hosts. */
export function isCatchAll({ host, path }: IngressRoute): boolean {
  return host === ANY_HOST && path.type === 'fallback';
}

/** Its routes in an adopted class: ingress-nginx gives a default backend only to the hosts of its own Ingress, if that has any. */
export function routesWhenAdopted({ routes }: Ingress): readonly IngressRoute[] {
  const isForNamedHosts =
    routes.length > 1 && routes.every((route) => route.host !== ANY_HOST || isCatchAll(route));
  return isForNamedHosts ? routes.filter((route) => !isCatchAll(route)) : routes;
}

/** The hosts that it has routes for. */
export function hostsOf({ routes }: Ingress): HostPattern[] {
  return [...new Set(routes.filter((route) => !isCatchAll(route)).map(({ host }) => host))];
}

const hasNoHost = ({ host }: IngressRoute): boolean => host === ANY_HOST;

/** Reads a spec into routes and TLS blocks, and notes its flaws on the way. */
class SpecReader {
  readonly flaws: Problem[] = [];
  readonly routes: IngressRoute[] = [];
  readonly tls: TlsBlock[] = [];
  readonly #hosts = new Set<HostPattern>();

  constructor(spec: Readonly<V1IngressSpec>, isAdopted = false) {
    for (const [position, { host: written, http }] of (spec.rules ?? []).entries()) {
      const host = written ? this.#host(written, `spec.rules[${position}].host`) : ANY_HOST;
      if (host === undefined) continue;
      if (host !== ANY_HOST) this.#hosts.add(host);
      for (const [index, item] of (http?.paths ?? []).entries()) {
        const section = ['rules[', position, '].http.paths[', index, ']'].join('');
        const { match: path, flaw } = readPath(item, isAdopted);
        const problem = flaw && { ...flaw, field: `spec.${section}.${flaw.field}` };
        const backend = this.#backend(item.backend, section);
        if (!path) {
          if (problem) this.flaws.push(problem);
        } else if (problem || (item.path && 'value' in path && item.path !== path.value)) {
          this.routes.push({ section, host, path, backend, written: item.path, flaw: problem });
        } else {
          this.routes.push({ section, host, path, backend });
        }
      }
    }
    if (spec.defaultBackend)
      this.#defaultBackend(spec.defaultBackend, isAdopted && this.routes.some(hasNoHost));
    for (const [position, { secretName, hosts }] of (spec.tls ?? []).entries()) {
      const named = hosts?.flatMap(
        (host, index) => this.#host(host, tlsField(`spec.tls[${position}].hosts[${index}]`)) ?? [],
      );
      this.tls.push({
        position,
        secretName: secretName === '' ? undefined : secretName,
        hosts: [...(hosts?.length ? (named ?? []) : this.#hosts)],
      });
    }
  }

  bareHosts(): HostPattern[] {
    const routed = new Set(this.routes.map(({ host }) => host));
    return [...this.#hosts].filter((host) => !routed.has(host));
  }

  /** Beside a rule with no host, ingress-nginx gives it to the named hosts and to no others. */
  #defaultBackend(written: V1IngressBackend, isForNamedHosts: boolean): void {
    const backend = this.#backend(written, DEFAULT_BACKEND);
    // A fallback under a host would come before the Ingress's own paths that have no host.
    const ownHosts = this.routes.some(hasNoHost) ? [] : this.#hosts;
    for (const host of isForNamedHosts ? this.#hosts : [...ownHosts, ANY_HOST]) {
      this.routes.push({ section: DEFAULT_BACKEND, host, path: FALLBACK, backend });
    }
  }

  #host(written: string, field: Place): HostPattern | undefined {
    const host = written.toLowerCase();
    if (dnsName.validate(host.replace(/^\*\./, ''))) return host;
    this.flaws.push({
      severity: 'error',
      reason: 'InvalidHost',
      ...placed(field),
      message: `no request can have the host ${quote(written)}`,
      fix: 'Use a DNS name without a port, with labels of at most 63 characters; *. may lead it.',
    });
    return undefined;
  }

  #backend(written: V1IngressBackend | undefined, section: string): IngressRoute['backend'] {
    const service = written?.service;
    const port = service?.port?.number || service?.port?.name;
    if (service?.name && port) return { name: service.name, port };
    this.flaws.push({
      severity: 'error',
      reason: 'UnsupportedBackend',
      field: backendField({ section }),
      message: written?.resource
        ? 'resource backends are not supported'
        : 'the backend does not name a Service and a port',
      fix: 'Set service.name, and service.port.number or service.port.name.',
    });
    return undefined;
  }
}

type RawIngress = RawObject & { spec?: Readonly<V1IngressSpec> };

/** Kubernetes lets the old annotation win. ingress-nginx does not, and its Ingresses rely on that. */
export function classNameOf(
  { metadata, spec }: RawIngress,
  adoptedClass: string | undefined,
): string | undefined {
  const [field, annotation] = [
    spec?.ingressClassName,
    metadata.annotations?.['kubernetes.io/ingress.class'],
  ];
  const namesAdopted = adoptedClass !== undefined && [field, annotation].includes(adoptedClass);
  return namesAdopted ? (field ?? annotation) : (annotation ?? field);
}

export const ingresses = resource(
  'Ingress',
  (object: RawIngress, options: ParserOptions): Ingress => {
    const { metadata, spec = {} } = object;
    const { namespace = '', name } = metadata;
    const refusal = sizeRefusal(spec);
    const reduced = refusal && reducedSpecs(spec);
    const adoptedClass = options.adoptNginx?.className;
    const className = classNameOf(object, adoptedClass);
    const isAdopted = adoptedClass !== undefined && className === adoptedClass;
    const reader = new SpecReader(reduced?.kept ?? spec, isAdopted);
    const { routes, tls, flaws } = reader;
    return {
      source: { kind: 'Ingress', namespace, name },
      rank: objectRank('Ingress', metadata),
      className,
      // Before the routes, so that comparing two versions finds an edited annotation at once.
      annotations: writtenAnnotations(metadata),
      routes: compact(routes),
      bareHosts: compact(reader.bareHosts()),
      tls: compact(tls),
      flaws: refusal ? [refusal] : compact(flaws),
      ...(reduced && { covers: new SpecReader(reduced.covering).routes }),
    };
  },
);
