const NONE: ReadonlySet<string> = new Set();

/** Which entries name which others, so that both directions can be looked up. */
export class References {
  readonly #targets = new Map<string, readonly string[]>();
  readonly #users = new Map<string, Set<string>>();

  /** Replaces all that `user` names. */
  set(user: string, targets: readonly string[]): void {
    for (const target of this.targetsOf(user)) {
      const users = this.#users.get(target);
      users?.delete(user);
      if (users?.size === 0) this.#users.delete(target);
    }
    for (const target of targets)
      this.#users.set(target, (this.#users.get(target) ?? new Set<string>()).add(user));
    if (targets.length > 0) this.#targets.set(user, targets);
    else this.#targets.delete(user);
  }

  targetsOf(user: string): readonly string[] {
    return this.#targets.get(user) ?? [];
  }

  usersOf(target: string): ReadonlySet<string> {
    return this.#users.get(target) ?? NONE;
  }
}
