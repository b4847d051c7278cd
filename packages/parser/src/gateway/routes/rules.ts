import { hash } from 'node:crypto';
import {
  isFramingHeader,
  MAX_DURATION_MS,
  MAX_RETRY_ATTEMPTS,
  parseDuration,
  RETRIABLE_CODES,
  RETRIED_CODES,
  roundRetryAttempts,
  token,
  type Action,
  type Match,
  type Route,
  type Share,
} from '@holdfast/config';
import type { Problem } from '../../contract.ts';
import type { Reader } from '../../engine/index.ts';
import { buildPolicy, limitRefusal, type Policy, type PolicySpec } from '../../policies/index.ts';
import { compact } from '../../translation/index.ts';
import type { GrpcRule, HttpRule } from '../api.ts';
import { Field, isError, problemAt } from '../field.ts';
import { readBackendFilters, readFilters, type NamedPolicy, type RuleContext } from './filters.ts';
import { grpcMatch, httpMatch } from './matches.ts';

/** One rule of an HTTPRoute or a GRPCRoute, wherever it is attached. */
export interface Rule extends Pick<Route, 'matches' | 'action'> {
  readonly name: string | undefined;
  readonly policies: readonly Policy[];
  readonly named: readonly NamedPolicy[];
  /** It refuses some clients, or is closed in place of a rule that may. */
  readonly guarded: boolean;
  /** What it answers if one of its policies closes it. */
  readonly failure: Action;
  /** Any error among them closes the rule. */
  readonly problems: readonly Problem[];
}

/** What the rules of one route share. */
export interface RouteContext extends Pick<RuleContext, 'backend'> {
  readonly read: Reader;
  /** What the keys of its policies begin with. */
  readonly key: string;
}

interface Context extends RouteContext, RuleContext {
  /** Unlike `key`, it stays the same when a rule that has a name moves. */
  readonly identity: string;
}

/** How one kind of route answers for a backend that it cannot use. */
interface Failure {
  readonly status: number;
  readonly backend?: string;
}

const HTTP_FAILURE: Failure = { status: 500 };
/** gRPC wants UNAVAILABLE, which is a 503: the answer for a backend that no config holds. */
const GRPC_FAILURE: Failure = { status: 503, backend: 'unresolved' };

const DEFAULT_RETRY_ATTEMPTS = 2;

function milliseconds(text: string | undefined, field: Field): number | undefined {
  if (text === undefined) return undefined;
  const duration = parseDuration(text);
  if (duration === undefined) field.refuse('this is not a duration', 'Write one such as 1m30s.');
  return duration && Math.min(duration, MAX_DURATION_MS);
}

function readTimeouts(spec: HttpRule['timeouts'], field: Field): PolicySpec {
  if (!spec) return {};
  const request = milliseconds(spec.request, field.at('request'));
  const backendRequest = milliseconds(spec.backendRequest, field.at('backendRequest'));
  return { timeouts: { request, backendRequest } };
}

/** A retry protects nothing, so one that cannot be made is left out and the rule is still served. */
function readRetry(spec: HttpRule['retry'], field: Field): PolicySpec {
  if (!spec) return {};
  const { attempts = DEFAULT_RETRY_ATTEMPTS, codes = [], backoff } = spec;
  if (milliseconds(backoff, field.at('backoff'))) {
    field
      .at('backoff')
      .warn(
        'HAProxy cannot wait between attempts, so this retry policy is not applied',
        'Remove backoff.',
      );
    return {};
  }
  const others = codes.filter((code) => !RETRIED_CODES.includes(code));
  if (others.length > 0) {
    field
      .at('codes')
      .warn(
        `proxies do not retry on ${others.join(', ')}`,
        `Choose from ${RETRIED_CODES.join(', ')}.`,
      );
  }
  const made = roundRetryAttempts(attempts);
  if (made < attempts) {
    field.at('attempts').warn(`proxies round this down to ${made}`, `Set it to ${made}.`);
  }
  return {
    retry: {
      attempts: Math.max(0, Math.min(attempts, MAX_RETRY_ATTEMPTS)),
      codes: RETRIABLE_CODES.filter((code) => codes.includes(code)),
    },
  };
}

/** Each rule has a session of its own, as GEP-1619 asks, so the default name comes from the rule's. */
function readPersistence(
  spec: HttpRule['sessionPersistence'],
  { identity }: Context,
  field: Field,
): PolicySpec {
  if (!spec) return {};
  const {
    sessionName: name = `holdfast-session-${hash('sha256', identity).slice(0, 8)}`,
    type,
    cookieConfig,
  } = spec;
  if (!token.validate(name) || isFramingHeader(name)) {
    field
      .at('sessionName')
      .warn(
        'no cookie or header can have this name, so there are no sessions',
        'Use letters, digits and hyphens.',
      );
    return {};
  }
  const lifetimeMs = milliseconds(spec.absoluteTimeout, field.at('absoluteTimeout'));
  return {
    sessionPersistence: {
      carrier: type === 'Header' ? 'header' : 'cookie',
      name,
      ...(lifetimeMs && { lifetimeSeconds: Math.ceil(lifetimeMs / 1000) }),
      ...(lifetimeMs && cookieConfig?.lifetimeType === 'Permanent' && { permanent: true }),
    },
  };
}

/** The CRDs' own limits keep a rule within a proxy's, but other versions of them may allow more. */
function overLimit({ path }: Field, detail: string): Problem {
  return problemAt(path, {
    reason: 'UnsupportedValue',
    message: `it exceeds a limit of the proxy: ${detail}`,
    fix: 'Keep within that limit.',
  });
}

/** One for each feature, so that a change to one filter sends that filter alone. */
function policiesOf({ read, key }: Context, spec: PolicySpec, field: Field): Policy[] {
  return Object.entries<unknown>({ ...spec }).map(([feature, value]) =>
    buildPolicy(read, `${key}/${feature}`, { [feature]: value }, (detail) =>
      overLimit(field, detail),
    ),
  );
}

function readRule(
  spec: Omit<HttpRule, 'matches'>,
  context: Context,
  failure: Failure,
  field: Field,
): Rule {
  const filtered = readFilters(spec.filters ?? [], context, field.at('filters'));
  const wanted = {
    ...filtered.policies,
    ...readTimeouts(spec.timeouts, field.at('timeouts')),
    ...readRetry(spec.retry, field.at('retry')),
    ...readPersistence(spec.sessionPersistence, context, field.at('sessionPersistence')),
  };
  const path = filtered.policies.rewrite?.path;
  const shares = (spec.backendRefs ?? []).flatMap((ref, index): Share[] => {
    const { weight = 1, filters } = ref;
    const at = field.at('backendRefs', index);
    const backend = context.backend(ref, at) ?? failure.backend;
    const changes = filters?.length
      ? readBackendFilters(filters, context, path, at.at('filters'))
      : undefined;
    // GEP-1619 has a session stay with its backend even at a weight of 0.
    const isUsed = weight > 0 || (wanted.sessionPersistence && backend !== failure.backend);
    return isUsed ? [{ weight, backend, changes }] : [];
  });
  const { name } = spec;
  const { problems } = field;
  const matches = [...context.matches];
  const error: Action = { type: 'respond', status: failure.status };
  const closed = {
    name,
    matches,
    action: error,
    failure: error,
    policies: [],
    named: compact(filtered.named),
    guarded: [spec, ...(spec.backendRefs ?? [])].some(({ filters = [] }) =>
      filters.some(({ type }) => type === 'ExternalAuth'),
    ),
    problems,
  };
  if (problems.some(isError)) return closed;

  const hasWeight = shares.some(({ weight }) => weight > 0);
  const action = filtered.redirect ?? (hasWeight ? { type: 'forward', shares } : error);
  if (action === error)
    field
      .at('backendRefs')
      .warn(
        `there is no backend with a weight, so the rule answers ${failure.status}`,
        'Name a Service, or redirect.',
      );
  const refusal = limitRefusal({ action });
  if (refusal) problems.push(overLimit(field, refusal));
  const policies = compact(policiesOf(context, wanted, field));
  problems.push(...policies.flatMap((policy) => policy.problems));
  return refusal ? closed : { ...closed, action, policies };
}

/** A rule with no matches takes every request. */
function readMatches<Spec>(
  specs: readonly Partial<Spec>[] | undefined,
  read: (spec: Partial<Spec>, field: Field) => Match,
  field: Field,
): Match[] {
  return (specs?.length ? specs : [{}]).map((spec, index) =>
    read(spec, field.at('matches', index)),
  );
}

function contextOf(
  route: RouteContext,
  index: number,
  name: string | undefined,
  matches: Match[],
): Context {
  const key = `${route.key}/${index}`;
  return { ...route, key, identity: name === undefined ? key : `${route.key}#${name}`, matches };
}

export function httpRule(spec: HttpRule, index: number, route: RouteContext): Rule {
  const field = new Field('spec').at('rules', index);
  const matches = readMatches(spec.matches, httpMatch, field);
  return readRule(spec, contextOf(route, index, spec.name, matches), HTTP_FAILURE, field);
}

export function grpcRule(spec: GrpcRule, index: number, route: RouteContext): Rule {
  const field = new Field('spec').at('rules', index);
  const matches = readMatches(spec.matches, grpcMatch, field);
  return readRule(spec, contextOf(route, index, spec.name, matches), GRPC_FAILURE, field);
}
