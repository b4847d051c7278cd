import { ALL_KINDS } from '@holdfast/manager/kinds';
import { controllerNames } from '@holdfast/manager/options';
import type { Kind, ObjectRef, ParserOptions, RawObject, Translator } from '@holdfast/parser';
import { translationOptions } from '../commands/manager-flags.ts';
import type { ParserFlags } from '../commands/shared-flags.ts';
import type { Finding } from '../finding.ts';
import type { Position } from '../input/unreadable.ts';

export type Objects = Readonly<Record<Kind, RawObject[]>>;

/** What the production parser makes of some files, or of a cluster at one moment. */
export interface Survey {
  readonly objects: Objects;
  readonly translator: Translator;
  readonly findings: readonly Finding[];
  /** Objects that were left out, since the API server would not take them. */
  readonly refused: readonly ObjectRef[];
  /** What the input does not tell, and what was assumed in its place; a sentence each. */
  readonly notJudged: readonly string[];
  locate(ref: ObjectRef, field: string): Position | undefined;
}

export function noObjects(): Objects {
  return Object.fromEntries(ALL_KINDS.map((kind) => [kind, [] as RawObject[]])) as Objects;
}

export function parserOptions(flags: ParserFlags): ParserOptions {
  return {
    ...controllerNames(flags.instance),
    namespace: flags.managerNamespace,
    ...translationOptions(flags),
  };
}

export function parserFindings(translator: Translator): Finding[] {
  return [...translator.objectsWithProblems()].flatMap((object) =>
    translator.problems(object).map((problem) => ({ object, ...problem })),
  );
}
