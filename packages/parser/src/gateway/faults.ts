import type { Problem } from '../contract.ts';

/** `reason` is the specification's, since the problem also becomes a condition. */
export function fault(reason: string, field: string, message: string, fix: string): Problem {
  return { severity: 'error', reason, field, message, fix };
}

/** A place in an object, which collects the problems found at it and below it. */
export class Field {
  constructor(
    readonly path: string,
    readonly problems: Problem[] = [],
  ) {}

  at(...steps: (string | number)[]): Field {
    const suffix = steps.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
    return new Field(this.path + suffix.join(''), this.problems);
  }

  report(reason: string, message: string, fix: string): void {
    this.problems.push(fault(reason, this.path, message, fix));
  }

  refuse(message: string, fix: string): void {
    this.report('UnsupportedValue', message, fix);
  }
}
