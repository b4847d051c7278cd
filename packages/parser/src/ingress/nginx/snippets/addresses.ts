// `allow` and `deny`, of which nginx heeds the first that has the client's address.
import { MAX_RANGES } from '@holdfast/config';
import { quote } from '../../../core/index.ts';
import { range, Unusable } from '../syntax.ts';
import { wrongArguments, type Directive } from './directives.ts';

/** A client must be outside `deny` and inside `allow`, where those are given. */
export interface Addresses {
  readonly deny?: string[];
  readonly allow?: string[];
}

/** The `allow` and `deny` directives of one block, in their order. */
export class AddressRules {
  readonly #denied: string[] = [];
  readonly #allowed: string[] = [];
  /** The directive that had `all`, after which no other is reached. */
  #last: string | undefined;

  /** Undefined for a block with none, which inherits those of the block around it. */
  get result(): Addresses | undefined {
    if (!this.#last && this.#denied.length + this.#allowed.length === 0) return undefined;
    return {
      ...(this.#denied.length > 0 && { deny: this.#denied }),
      ...(this.#last === 'deny' && { allow: this.#allowed }),
    };
  }

  add(directive: Directive): void {
    const { name, words } = directive;
    const [word] = words;
    if (word === undefined || words.length > 1) throw wrongArguments(directive);
    const ranges = word === 'all' ? undefined : range.parse(word);
    if (this.#last) return;
    if (word === 'all') return void (this.#last = name);
    if (!ranges) throw new Unusable(`${quote(word)} is not ${range.expected}`);
    if (name === 'deny' && this.#allowed.length > 0)
      throw new Unusable('a range is denied after one is allowed; put each such deny first');
    if ((name === 'deny' ? this.#denied : this.#allowed).push(ranges) > MAX_RANGES)
      throw new Unusable(`it has more than ${MAX_RANGES} ranges`);
  }
}
