import type { Problem, Reason } from '../contract.ts';
import type { Refusal } from '../core/index.ts';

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

  /** `reason` is the specification's, since the problem also becomes a condition. */
  report(reason: Reason, message: string, fix: string): void {
    this.reportRefusal({ reason, message, fix });
  }

  reportRefusal(refusal: Refusal): void {
    this.problems.push(problemAt(this.path, refusal));
  }

  /** For what is ignored while the rest is served. */
  warn(message: string, fix: string): void {
    this.problems.push({
      severity: 'warning',
      reason: 'UnsupportedField',
      field: this.path,
      message,
      fix,
    });
  }

  refuse(message: string, fix: string): void {
    this.report('UnsupportedValue', message, fix);
  }
}

export function problemAt(field: string, refusal: Refusal): Problem {
  return { severity: 'error', field, ...refusal };
}

export const isError = ({ severity }: Problem): boolean => severity === 'error';
