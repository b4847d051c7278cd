export const EXIT = { ok: 0, failure: 1, usage: 2 } as const;

/** Ends the command with an exit code and one line that says why. */
export class ExitError extends Error {
  readonly code: number;

  constructor(code: number, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Ends a command whose answer is no, and which has printed that answer. */
export class Unsuccessful extends Error {}
