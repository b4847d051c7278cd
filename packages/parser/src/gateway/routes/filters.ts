import {
  dnsName,
  isFramingHeader,
  lineText,
  token,
  type Action,
  type HeaderChanges,
  type Match,
  type MessageChanges,
  type PathChange,
} from '@holdfast/config';
import type { Subject } from '../../contract.ts';
import { quote } from '../../core/index.ts';
import { KINDS } from '../../kinds.ts';
import type { PolicySpec } from '../../policies/index.ts';
import type { BackendRef, HttpFilter } from '../api.ts';
import type { Field } from '../field.ts';

type Settings<Key extends keyof HttpFilter> = NonNullable<HttpFilter[Key]>;

/** What the filters of one rule share. */
export interface RuleContext {
  readonly matches: readonly Match[];
  /** The key of a backend, or undefined for a reference that does not resolve. */
  backend(ref: BackendRef, field: Field, subject?: Subject): string | undefined;
}

export interface Filtered {
  readonly policies: PolicySpec;
  readonly redirect?: Action;
  readonly named: readonly NamedPolicy[];
}

/** A RoutePolicy that a filter names. */
export interface NamedPolicy {
  readonly name: string;
  readonly field: string;
}

const REPEATABLE = ['RequestMirror', 'ExtensionRef'];
const DEFAULT_CORS_MAX_AGE_SECONDS = 5;

function headerChanges(spec: Settings<'requestHeaderModifier'>, field: Field): HeaderChanges {
  const actions = new Map<string, string>();
  const heeded = (action: string, name: string, entry: Field): boolean => {
    const header = name.toLowerCase();
    const earlier = actions.get(header);
    actions.set(header, action);
    if (!token.validate(name)) {
      entry.refuse('this is not a header name', 'Use letters, digits and hyphens.');
    } else if (isFramingHeader(header)) {
      entry.refuse(`${name} frames the message and cannot be changed`, 'Remove this entry.');
    } else if (earlier && earlier !== action) {
      entry.refuse(`${name} is also under ${earlier}`, 'Give each header one action.');
    }
    return earlier === undefined;
  };
  const written = (action: 'set' | 'add'): HeaderChanges['set'] =>
    spec[action]?.filter(({ name, value }, index) => {
      const entry = field.at(action, index);
      if (!lineText.validate(value)) {
        entry.at('value').refuse('the value has a control character', 'Remove it.');
      }
      return heeded(action, name, entry);
    });
  return {
    remove: spec.remove?.filter((name, index) => heeded('remove', name, field.at('remove', index))),
    set: written('set'),
    add: written('add'),
  };
}

function pathChange(
  spec: Settings<'urlRewrite'>['path'],
  matches: readonly Match[],
  field: Field,
): PathChange | undefined {
  if (!spec) return undefined;
  const value = spec.type === 'ReplaceFullPath' ? spec.replaceFullPath : spec.replacePrefixMatch;
  if (value === undefined || !/^(?:\/[!-~]*)?$/.test(value) || /[?#]/.test(value)) {
    field.refuse(
      'the new path is not a path',
      'Write an absolute, percent-encoded path with no query.',
    );
    return undefined;
  }
  if (spec.type === 'ReplaceFullPath') return { type: 'full', value: value || '/' };
  const [only, ...others] = matches;
  if (only?.path.type === 'prefix' && others.length === 0) {
    return { type: 'prefix', prefix: only.path.value, value };
  }
  field.refuse(
    'there is no single prefix to replace',
    'Give the rule exactly one match, of type PathPrefix.',
  );
  return undefined;
}

function destination(
  { hostname, path }: Settings<'urlRewrite'>,
  matches: readonly Match[],
  field: Field,
): NonNullable<MessageChanges['rewrite']> {
  if (hostname !== undefined && !dnsName.validate(hostname)) {
    field
      .at('hostname')
      .refuse('this is not a DNS name', 'Use lower-case labels of at most 63 characters.');
  }
  return { host: hostname, path: pathChange(path, matches, field.at('path')) };
}

function cors(spec: Settings<'cors'>): PolicySpec['cors'] {
  return {
    origins: (spec.allowOrigins ?? []).map((origin) =>
      origin.toLowerCase().replace('://*', '://**'),
    ),
    methods: spec.allowMethods ?? [],
    headers: spec.allowHeaders ?? [],
    exposeHeaders: spec.exposeHeaders ?? [],
    credentials: spec.allowCredentials ?? false,
    maxAgeSeconds: spec.maxAge ?? DEFAULT_CORS_MAX_AGE_SECONDS,
  };
}

function mirroredFraction({ percent = 100, fraction }: Settings<'requestMirror'>): number {
  return fraction ? fraction.numerator / (fraction.denominator ?? 100) : percent / 100;
}

/** These always go to the auth server. It needs the forwarded ones to know the client. */
const ALWAYS_SENT = [
  'host',
  'authorization',
  'x-forwarded-for',
  'x-forwarded-host',
  'x-forwarded-proto',
  'x-request-id',
  'cdn-loop',
  'x-forwarded-port',
];

function externalAuth(
  spec: Settings<'externalAuth'>,
  rule: RuleContext,
  field: Field,
): PolicySpec['externalAuth'] {
  const {
    protocol,
    backendRef,
    forwardBody,
    http: { path = '', allowedHeaders = [], allowedResponseHeaders = [] } = {},
  } = spec;
  if (protocol !== 'HTTP') field.at('protocol').refuse(`${protocol} is not supported`, 'Use HTTP.');
  if (/[?#]/.test(path))
    field.at('http', 'path').refuse('a prefix cannot have a query', 'Write only a path.');
  const backend = rule.backend(backendRef, field.at('backendRef'));
  if (!backend)
    field.at('backendRef').reportRefusal({
      reason: 'UnsupportedValue',
      subject: { follows: true },
      message: 'the auth server cannot be used, so nobody is admitted',
      fix: 'See the ResolvedRefs condition.',
    });
  const maxBodyBytes = forwardBody?.maxSize;
  return {
    callee: () => backend ?? '',
    target: [path.replace(/\/$/, ''), { from: 'path' }, '?', { from: 'query' }],
    clientHeaders: [...ALWAYS_SENT, ...allowedHeaders],
    headers: [],
    ...(maxBodyBytes && { maxBodyBytes }),
    admits: '200',
    copyHeaders: allowedResponseHeaders.length > 0 ? allowedResponseHeaders : 'all',
  };
}

function checkCombination(filters: readonly HttpFilter[], field: Field): void {
  const types = filters.map(({ type }) => type);
  const repeated = types.find((type, at) => !REPEATABLE.includes(type) && types.indexOf(type) < at);
  if (repeated) {
    field.report('IncompatibleFilters', `${repeated} is given twice`, 'Merge the two.');
  }
  if (types.includes('RequestRedirect') && types.includes('URLRewrite')) {
    field.report(
      'IncompatibleFilters',
      'a request cannot be both redirected and rewritten',
      'Remove one filter.',
    );
  }
}

/** A filter that cannot be applied is reported on `field`, and must close its rule. */
export function readFilters(
  filters: readonly HttpFilter[],
  rule: RuleContext,
  field: Field,
): Filtered {
  checkCombination(filters, field);
  const policies: PolicySpec = {};
  const named: NamedPolicy[] = [];
  let redirect: Action | undefined;
  for (const [index, filter] of filters.entries()) {
    const { type, requestHeaderModifier, responseHeaderModifier, urlRewrite } = filter;
    const { requestRedirect, requestMirror, extensionRef } = filter;
    const at = (name: keyof HttpFilter): Field => field.at(index, name);
    if (type === 'RequestHeaderModifier' && requestHeaderModifier) {
      policies.requestHeaders = headerChanges(requestHeaderModifier, at('requestHeaderModifier'));
    } else if (type === 'ResponseHeaderModifier' && responseHeaderModifier) {
      policies.responseHeaders = headerChanges(
        responseHeaderModifier,
        at('responseHeaderModifier'),
      );
    } else if (type === 'URLRewrite' && urlRewrite) {
      policies.rewrite = destination(urlRewrite, rule.matches, at('urlRewrite'));
    } else if (type === 'RequestRedirect' && requestRedirect) {
      const { statusCode: status = 302, scheme, port } = requestRedirect;
      const target = destination(requestRedirect, rule.matches, at('requestRedirect'));
      redirect = { type: 'redirect', status, scheme, port, ...target };
    } else if (type === 'RequestMirror' && requestMirror) {
      const backend = rule.backend(requestMirror.backendRef, at('requestMirror').at('backendRef'), {
        part: 'mirror',
      });
      const fraction = mirroredFraction(requestMirror);
      if (backend && fraction > 0) (policies.mirrors ??= []).push({ backend, fraction });
    } else if (type === 'CORS' && filter.cors) {
      policies.cors = cors(filter.cors);
    } else if (type === 'ExternalAuth' && filter.externalAuth) {
      policies.externalAuth = externalAuth(filter.externalAuth, rule, at('externalAuth'));
    } else if (
      type === 'ExtensionRef' &&
      extensionRef?.kind === 'RoutePolicy' &&
      extensionRef.group === KINDS.RoutePolicy.group
    ) {
      named.push({ name: extensionRef.name, field: at('extensionRef').path });
    } else if (type === 'ExtensionRef' && extensionRef) {
      at('extensionRef').report(
        'InvalidKind',
        `${extensionRef.kind} of the group ${quote(extensionRef.group)} is not a filter that Holdfast knows`,
        `Remove the filter, or name a RoutePolicy of ${KINDS.RoutePolicy.group}.`,
      );
    } else {
      at('type').refuse(`this ${type} filter is not supported`, 'Remove the filter.');
    }
  }
  return { policies, redirect, named };
}

/** A backendRef's rewrite runs second, so it must look for what the rule's has left of the prefix. */
function after(
  first: PathChange | undefined,
  second: PathChange | undefined,
  field: Field,
): PathChange | undefined {
  if (!first || second?.type !== 'prefix') return second;
  if (first.type === 'prefix') return { ...second, prefix: first.value || '/' };
  field.warn(
    'the rule replaces the whole path, so there is no prefix left to replace',
    'Remove one of the two rewrites.',
  );
  return undefined;
}

/** The filters of one backendRef, which can only change messages. `ofRule` is the rule's own rewrite. */
export function readBackendFilters(
  filters: readonly HttpFilter[],
  rule: RuleContext,
  ofRule: PathChange | undefined,
  field: Field,
): MessageChanges {
  const { policies, redirect, named } = readFilters(filters, rule, field);
  const { requestHeaders, responseHeaders, rewrite, ...others } = policies;
  if (redirect || named.length > 0 || Object.keys(others).length > 0) {
    field.refuse(
      'a backend can only have header modifiers and a rewrite',
      'Move the other filters to the rule.',
    );
  }
  const path = after(ofRule, rewrite?.path, field);
  return { requestHeaders, responseHeaders, rewrite: rewrite && { ...rewrite, path } };
}
