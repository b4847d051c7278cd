import type { Position } from '@holdfast/model/finding';
import { EXIT, ExitError } from '../exit.ts';

export function describePosition({ file, line }: Position): string {
  return `${file}:${line}`;
}

/** Input of which nothing can be said, since it cannot be read whole. */
export class UnreadableInput extends ExitError {
  constructor(where: Position | string, why: string) {
    super(EXIT.usage, `${typeof where === 'string' ? where : describePosition(where)}: ${why}`);
  }
}
