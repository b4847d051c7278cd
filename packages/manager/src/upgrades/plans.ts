import type { V1LabelSelectorRequirement } from '@kubernetes/client-node';
import type { KindSink } from '../caches/kind-cache.ts';
import { aborted } from '../task-group.ts';
import type { Plan } from './plan.ts';

type Labels = Readonly<Record<string, string>>;

function meets(labels: Labels, { key, operator, values }: V1LabelSelectorRequirement): boolean {
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  if (operator === 'Exists') return value !== undefined;
  if (operator === 'DoesNotExist') return value === undefined;
  return (value !== undefined && (values ?? []).includes(value)) === (operator === 'In');
}

export function selects({ spec }: Plan, labels: Labels): boolean {
  const { matchLabels = {}, matchExpressions = [] } = spec?.fleetSelector ?? {};
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every((requirement) => meets(labels, requirement))
  );
}

function seniority({ metadata }: Plan): string {
  return `${metadata.creationTimestamp ?? ''} ${metadata.name}`;
}

/** This installation's UpgradePlans, and which of them governs a fleet. */
export class Plans implements KindSink {
  private readonly byName = new Map<string, Plan>();
  private readonly followers = new Set<() => void>();
  /** Of the specs that followers were last told of. Undefined while plans are unknown. */
  private signature: string | undefined;

  constructor(private readonly instance: string) {}

  /** While false, any fleet may be one that a plan selects. */
  get known(): boolean {
    return this.signature !== undefined;
  }

  /** A plan that names no installation belongs to the first that writes its status. */
  isOurs({ spec, status }: Plan): boolean {
    return (spec?.instance ?? status?.instance ?? this.instance) === this.instance;
  }

  /** Oldest first. */
  all(): Plan[] {
    return [...this.byName.values()]
      .filter((plan) => this.isOurs(plan))
      .sort((a, b) => (seniority(a) < seniority(b) ? -1 : 1));
  }

  /** The oldest that selects a fleet whose owner has these labels, valid or not. */
  governing(labels: Labels): Plan | undefined {
    return this.all().find((plan) => selects(plan, labels));
  }

  replace(plans: readonly Plan[]): void {
    this.byName.clear();
    for (const plan of plans) this.byName.set(plan.metadata.name, plan);
    this.signature ??= '';
    this.changed();
  }

  set(plan: Plan): void {
    this.byName.set(plan.metadata.name, plan);
    this.changed();
  }

  remove({ metadata }: Plan): void {
    this.byName.delete(metadata.name);
    this.changed();
  }

  suspend(): void {
    this.signature = undefined;
  }

  /** Calls `follower` now, and whenever a plan comes, goes or is edited, until the signal aborts. */
  async follow(signal: AbortSignal, follower: () => void): Promise<void> {
    this.followers.add(follower);
    follower();
    await aborted(signal);
    this.followers.delete(follower);
  }

  private changed(): void {
    // After an etcd restore, one generation can name another spec.
    const specs = this.all().map(({ metadata, spec }) => [metadata.uid, metadata.generation, spec]);
    const signature = JSON.stringify(specs);
    if (!this.known || signature === this.signature) return;
    this.signature = signature;
    for (const follower of this.followers) follower();
  }
}
