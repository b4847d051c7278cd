import type { KubeObject } from '@holdfast/kube';
import type { ObjectView, ProxyView } from '@holdfast/manager/inspection';
import type { Kind, Placement } from '@holdfast/parser';
import { isError } from '../finding.ts';
import { count, some } from '../output.ts';
import { whyUnclaimed } from '../survey/classes.ts';
import { done, failed, waiting, type Progress } from './progress.ts';

/** By resource version, since a change to an Ingress's annotations makes no new generation. */
function hasSeen({ uid, resourceVersion = '0' }: Placement, { metadata }: KubeObject): boolean {
  return uid === metadata.uid && BigInt(resourceVersion) >= BigInt(metadata.resourceVersion ?? 0);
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

  judge({ identity, nowMs, skewMs, placement, fleets, problems }: ObjectView): Progress {
    const earlier = this.seen;
    this.seen = undefined;
    if (!placement || !hasSeen(placement, this.object))
      return waiting('the leader has not seen this version yet');
    if (placement.held) return waiting('the leader is still reading what it refers to');

    const version = placement.resourceVersion;
    const errors = problems.filter(isError);
    const state = JSON.stringify([
      identity,
      version,
      placement.fleets,
      errors.length,
      fleets.map(({ waitsFor }) => waitsFor),
    ]);
    this.seen = earlier?.state === state ? earlier : { state, atMs: nowMs };
    const seenForMs = nowMs - this.seen.atMs;

    if (errors.length > 0) {
      const reasons = errors.map(
        ({ field, message, fix }) => `${field ? `${field}: ` : ''}${message}. ${fix}`,
      );
      // A leader that polls may list a route before the Service that was applied with it.
      return seenForMs < skewMs
        ? waiting(`for now, ${some(reasons)}`)
        : failed(`rejected: ${some(reasons)}`);
    }
    if (fleets.length === 0) return waiting(whyUnclaimed(this.kind));
    for (const { fleet, waitsFor, proxies } of fleets) {
      if (waitsFor) return waiting(`${fleet} waits for ${waitsFor}`);
      if (proxies.length === 0) return waiting(`${fleet} has no proxy yet`);
    }
    const proxies = fleets.flatMap((fleet) => fleet.proxies);
    const behind = proxies.filter(({ lagMs = Infinity }) => lagMs > seenForMs);
    const all = count(proxies.length, 'proxy', 'proxies');
    if (behind.length === 0) return done(`live on ${all} of ${some(placement.fleets)}`);
    return waiting(
      `live on ${proxies.length - behind.length} of ${all}; waiting for ${some(behind.map(describeLaggard))}`,
    );
  }
}
