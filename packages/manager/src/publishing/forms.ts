// A fleet's config has one form for each set of features that its proxies advertise. Proxies of this
// release get the config itself. An older one gets a downgraded form, with a hash of its own.
import {
  Downgrade,
  entryId,
  missingFeatures,
  ProxyConfig,
  type Change,
  type Feature,
  type RefusedEntry,
} from '@holdfast/config';
import { batchOf, type Batch } from './batch.ts';

/** Changes wait for a proxy to ask for them. One that is unreachable must not make them pile up. */
const MAX_WAITING_CHANGES = 100_000;

/** Where a form falls short of the fleet's config. Replaced, never modified. */
export interface Shortfall {
  readonly closed: readonly RefusedEntry[];
  readonly omitted: readonly RefusedEntry[];
}

const NO_SHORTFALL: Shortfall = { closed: [], omitted: [] };

export interface FormFollower {
  formChanged(batch: Batch): void;
}

/** What is known of a fleet's changes besides the changes themselves. */
export interface Origin {
  readonly replaced: ReadonlyMap<Change, Change[2]>;
  readonly namespace?: string | undefined;
}

export abstract class Form {
  readonly followers = new Set<FormFollower>();
  /** As of the last `update`. */
  shortfall = NO_SHORTFALL;

  /** Undefined while changes wait for an `update`. */
  abstract get hash(): string | undefined;
  abstract fleetChanged(changes: readonly Change[], origin: Origin): void;
  /** The config in this form, with every change so far. Followers have been told of them all. */
  abstract update(): ProxyConfig;

  /** `config` already has the changes. */
  protected tell(config: ProxyConfig, changes: readonly Change[], origin: Origin): void {
    const batch = batchOf(config, changes, origin.replaced, origin.namespace);
    for (const follower of this.followers) follower.formChanged(batch);
  }
}

class OriginalForm extends Form {
  constructor(private readonly original: () => ProxyConfig) {
    super();
  }

  get hash(): string {
    return this.original().hash;
  }

  fleetChanged(changes: readonly Change[], origin: Origin): void {
    this.tell(this.original(), changes, origin);
  }

  update(): ProxyConfig {
    return this.original();
  }
}

/**
 * One edit of a shared entry can rewrite thousands of routes here. So that work is done only when a
 * proxy is ready for its next push, and edits that come faster than that are taken together.
 */
class DowngradedForm extends Form {
  private readonly config = new ProxyConfig();
  private readonly downgrade: Downgrade;
  private readonly waiting: Map<string, Change>;

  constructor(original: ProxyConfig, missing: readonly Feature[]) {
    super();
    this.downgrade = new Downgrade(missing);
    this.waiting = new Map(original.snapshot().map((change) => [entryId(change), change]));
  }

  get hash(): string | undefined {
    return this.waiting.size === 0 ? this.config.hash : undefined;
  }

  fleetChanged(changes: readonly Change[]): void {
    for (const change of changes) this.waiting.set(entryId(change), change);
    if (this.waiting.size > MAX_WAITING_CHANGES) this.update();
  }

  update(): ProxyConfig {
    if (this.waiting.size === 0) return this.config;
    const downgraded = this.downgrade.apply(this.waiting.values());
    const replaced = new Map(
      downgraded.map((change) => [change, this.config.table(change[0]).get(change[1]) ?? null]),
    );
    const changes = this.config.apply(downgraded);
    this.waiting.clear();
    const [closed, omitted] = [this.downgrade.closed(), this.downgrade.omitted()];
    this.shortfall = closed.length + omitted.length > 0 ? { closed, omitted } : NO_SHORTFALL;
    this.tell(this.config, changes, { replaced });
    return this.config;
  }
}

/** The forms of one fleet. Each exists once, and only while a link follows it. */
export class Forms {
  /** By the features that are missing. */
  private readonly forms = new Map<string, Form>();

  constructor(private readonly original: () => ProxyConfig) {}

  fleetChanged(changes: readonly Change[], origin: Origin): void {
    for (const form of this.forms.values()) form.fleetChanged(changes, origin);
  }

  /** The form for a proxy with these features, in place of any that `follower` had. */
  follow(follower: FormFollower, features: readonly string[] | undefined): Form {
    const missing = missingFeatures(features);
    const name = missing.join();
    const known = this.forms.get(name);
    if (known?.followers.has(follower)) return known;
    this.leave(follower);
    const form =
      known ??
      (missing.length === 0
        ? new OriginalForm(this.original)
        : new DowngradedForm(this.original(), missing));
    this.forms.set(name, form);
    form.followers.add(follower);
    return form;
  }

  leave(follower: FormFollower): void {
    for (const [name, { followers }] of this.forms)
      if (followers.delete(follower) && followers.size === 0) this.forms.delete(name);
  }
}
