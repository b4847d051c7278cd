import type { KubeObject } from '@holdfast/kube';
import { REFUSED_BY_PROXY, type ObjectView, type ProxyView } from '@holdfast/manager/inspection';
import { linksOf, whyUnclaimed } from '@holdfast/model';
import { isError } from '@holdfast/model/finding';
import { count, some } from '@holdfast/model/words';
import type { Kind, Placement, Problem } from '@holdfast/parser';
import { extentOfFailure } from './partial.ts';
import { done, failed, waiting, type Progress } from './progress.ts';

/** By resource version, since a change to an Ingress's annotations makes no new generation. */
function versionOf({ resourceVersion = '0' }: { readonly resourceVersion?: string }): bigint {
  return BigInt(resourceVersion);
}

/** After an etcd restore, a leader can hold a higher version than the API server, for a while. */
export function isAhead(placement: Placement | undefined, stored: KubeObject): boolean {
  return placement !== undefined && versionOf(placement) > versionOf(stored.metadata);
}

function hasSeen(placement: Placement, { metadata }: KubeObject): boolean {
  return placement.uid === metadata.uid && versionOf(placement) >= versionOf(metadata);
}

function describeProblems(problems: readonly Problem[]): string {
  const reasons = problems.map(
    ({ field, message, fix }) => `${field ? `${field}: ` : ''}${message}. ${fix}`,
  );
  return some([...new Set(reasons)], 3, ' Also, ');
}

function describeLaggard({ name, error }: ProxyView): string {
  return error === undefined ? name : `${name} (${error})`;
}

/** Follows one version of an object, through the leader's answers, onto every proxy. */
export class Liveness {
  /** Since when the leader has shown it as it does now. Under churn no proxy is ever quite in sync. */
  private seen: { readonly state: string; readonly atMs: number } | undefined;

  constructor(
    private readonly kind: Kind,
    private readonly object: KubeObject,
  ) {}

  /** `stored` is the object as the API server has it now. */
  judge(view: ObjectView, stored: KubeObject = this.object): Progress {
    const { identity, nowMs, skewMs, placement, fleets, problems, staleKinds = [] } = view;
    const earlier = this.seen;
    this.seen = undefined;
    if (versionOf(stored.metadata) < versionOf(this.object.metadata))
      return failed('undone: the API server has an older version now, as after an etcd restore');
    if (!placement || !hasSeen(placement, this.object) || isAhead(placement, stored))
      return waiting('the leader has not seen this version yet');
    if (placement.held) return waiting('the leader is still reading what it refers to');
    if (staleKinds.length > 0)
      return waiting(`the leader cannot follow changes to ${some(staleKinds)} at present`);

    const proxies = fleets.flatMap((fleet) => fleet.proxies);
    const held = proxies.find((proxy) => proxy.held !== undefined);
    if (held) return failed(`proxy ${held.name} is left as it is: ${held.held ?? ''}`);

    const errors = problems.filter(isError);
    const state = JSON.stringify([
      identity,
      placement.fleets,
      // Refusals come and go with their proxy's being in sync.
      errors.filter(({ reason }) => reason !== REFUSED_BY_PROXY).length,
      fleets.map(({ waitsFor }) => waitsFor),
    ]);
    this.seen = earlier?.state === state ? earlier : { state, atMs: nowMs };
    const seenForMs = nowMs - this.seen.atMs;
    const isBehind = ({ state, lagMs = Infinity }: ProxyView): boolean =>
      state === 'unreachable' || lagMs > seenForMs;
    const caughtUp = proxies.filter((proxy) => !isBehind(proxy));

    const rejections = [...errors, ...caughtUp.flatMap(({ refusals = [] }) => refusals)];
    if (rejections.length > 0) {
      const extent = extentOfFailure(stored, rejections, placement.fleets.length > 0);
      // A leader that polls may list a route before the Service that was applied with it.
      return seenForMs < skewMs
        ? waiting(`for now, ${describeProblems(rejections)}`)
        : failed(`${extent}: ${describeProblems(rejections)}`);
    }
    const unsure = caughtUp.find(({ refusesMore }) => refusesMore);
    if (unsure) {
      return failed(
        `cannot tell: proxy ${unsure.name} refuses more entries than it lists. Upgrade the fleet, or mend those that holdfast status shows.`,
      );
    }
    if (fleets.length === 0) {
      const links = linksOf(stored);
      const names = links.length > 0 ? `; it names ${some(links)}` : '';
      return waiting(whyUnclaimed(this.kind) + names);
    }
    for (const { fleet, waitsFor, proxies } of fleets) {
      if (proxies.length === 0) return waiting(`${fleet} has no proxy yet`);
      if (waitsFor) return waiting(`${fleet} waits for ${waitsFor}`);
    }
    const behind = proxies.filter(isBehind);
    const all = count(proxies.length, 'proxy', 'proxies');
    if (behind.length === 0) {
      // A policy's warnings say where it does less than it seems to.
      const warnings = this.kind === 'RoutePolicy' || this.kind === 'BackendPolicy' ? problems : [];
      const caveats = [...warnings, ...proxies.flatMap(({ omissions = [] }) => omissions)];
      const caveat = caveats.length > 0 ? `, but ${describeProblems(caveats)}` : '';
      return done(`live on ${all} of ${some(placement.fleets)}${caveat}`);
    }
    return waiting(
      `live on ${caughtUp.length} of ${all}; waiting for ${some(behind.map(describeLaggard))}`,
    );
  }
}
