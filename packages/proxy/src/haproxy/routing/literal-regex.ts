// Most path regexes are a literal text and a stock ending, such as `^/shop(/|$)(.*)`. What those
// match can be told from a prefix of the path, so they need no regex engine.

export interface LiteralRegex {
  readonly literal: string;
  /** Whether a slash or the end of the path must follow the literal. */
  readonly wholeSegments: boolean;
  /** Whether a slash after the literal is left out of the rest. */
  readonly skipsSlash: boolean;
  /** The number of the group that captures the rest of the path, if one does. */
  readonly restGroup: number | undefined;
}

const SHAPE =
  /^\^(?<literal>(?:\/(?:[-\w/~%@:,;=&]|\\[-./]){0,256}?)?)(?<slash>\(\/\|\$\)|\/\?)?(?<rest>\(\.\*\)\$?|\.\*\$?)?$/;

export function literalRegex(source: string): LiteralRegex | undefined {
  const { literal, slash, rest } = SHAPE.exec(source)?.groups ?? {};
  if (literal === undefined) return undefined;
  const wholeSegments = slash === '(/|$)';
  return {
    literal: literal.replaceAll('\\', ''),
    wholeSegments,
    skipsSlash: slash !== undefined,
    restGroup: rest?.startsWith('(') ? (wholeSegments ? 2 : 1) : undefined,
  };
}
