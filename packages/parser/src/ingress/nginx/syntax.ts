// The forms that an annotation's value can have.
import { isIPv4, isIPv6 } from 'node:net';
import { cidr, dnsName, lineText, MAX_RANGES, token } from '@holdfast/config';
import { quote, regexFault } from '../../core/index.ts';
import { parseBool } from '../annotations.ts';

export interface Syntax<T> {
  /** Completes "Use …". */
  readonly expected: string;
  /**
   * Undefined for a text of another form. May throw `Unusable` to say more. `siblings` are all the
   * keys of the same object, as they were written.
   */
  parse(text: string, siblings?: ReadonlyMap<string, string>): T | undefined;
}

/** A value that Holdfast cannot use, whether or not nginx could. The message is a clause. */
export class Unusable extends Error {}

export function oneOf<const T extends string>(...choices: T[]): Syntax<T> {
  return {
    expected: choices.join(', ').replace(/, (?=[^,]*$)/, ' or '),
    parse: (text) => choices.find((choice) => choice.toLowerCase() === text.toLowerCase()),
  };
}

export function matching(expected: string, pattern: RegExp): Syntax<string> {
  return { expected, parse: (text) => (pattern.test(text) ? text : undefined) };
}

export function integer(least: number, most: number): Syntax<number> {
  return {
    expected: `a whole number from ${least} to ${most}`,
    parse: (text) => (/^\d+$/.test(text) && +text >= least && +text <= most ? +text : undefined),
  };
}

export function listOf<T>(item: Syntax<T>, most: number, separator = /,/): Syntax<T[]> {
  return {
    expected: `a list with ${separator.test(',') ? 'commas' : 'spaces'}, each ${item.expected}`,
    parse(text) {
      const parts = text.split(separator).flatMap((part) => part.trim() || []);
      if (parts.length > most) throw new Unusable(`it has more than ${most} items`);
      const items = parts.map((part) => {
        const value = item.parse(part);
        if (value === undefined) throw new Unusable(`${quote(part)} is not ${item.expected}`);
        return value;
      });
      return items.length > 0 ? items : undefined;
    },
  };
}

export const bool: Syntax<boolean> = { expected: 'true or false', parse: parseBool };

export const onOff = oneOf('on', 'off');

/** As long as HAProxy can count. */
export const seconds: Syntax<number> = {
  ...integer(1, 2_000_000),
  expected: 'a number of seconds with no unit, at most 2000000',
};

export const bytes: Syntax<number> = {
  expected: 'a number of bytes, perhaps with k, m or g',
  parse(text) {
    const [, digits, unit = ''] = /^(\d+)([kmg]?)$/.exec(text.toLowerCase()) ?? [];
    const value = Number(digits) * 1024 ** ['', 'k', 'm', 'g'].indexOf(unit);
    return Number.isSafeInteger(value) ? value : undefined;
  },
};

export const line: Syntax<string> = {
  expected: 'one line of text',
  parse: (text) => lineText.safeParse(text).data,
};

export const httpToken: Syntax<string> = {
  expected: 'a name without spaces or separators',
  parse: (text) => token.safeParse(text).data,
};

export const hostName: Syntax<string> = {
  expected: 'a DNS name',
  parse: (text) => dnsName.safeParse(text.toLowerCase()).data,
};

export const hostOrWildcard: Syntax<string> = {
  expected: 'a DNS name, perhaps after *.',
  parse: (text) => hostName.parse(text.replace(/^\*\./, '')) && text.toLowerCase(),
};

export const range: Syntax<string> = {
  expected: 'an IP address or a CIDR',
  parse: (text) => cidr.safeParse(text + (isIPv4(text) ? '/32' : isIPv6(text) ? '/128' : '')).data,
};

export const ranges = listOf(range, MAX_RANGES);

export const regex: Syntax<string> = {
  expected: 'a regular expression that PCRE2 and JavaScript read alike',
  parse(text) {
    const fault = regexFault(text.replace(/^\(\?i\)/, ''));
    if (fault) throw new Unusable(fault);
    return text || undefined;
  },
};

export interface Reference {
  readonly namespace: string | undefined;
  readonly name: string;
}

export const reference: Syntax<Reference> = {
  expected: 'NAME or NAMESPACE/NAME',
  parse(text) {
    const [, namespace, name] =
      /^(?:([a-z0-9][-a-z0-9]{0,62})\/)?([a-z0-9][-.a-z0-9]{0,252})$/.exec(text) ?? [];
    return name === undefined ? undefined : { namespace, name };
  },
};

/** nginx reads a value that starts with `~` as a regex, which these policies do not take. */
export const plainWord = matching(
  'plain text without spaces or variables',
  /^(?!~)[!-#%-~]{1,1024}$/,
);
