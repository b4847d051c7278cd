export type FailureKind = 'api-unreachable' | 'leadership-lost' | 'refused' | 'no-proxy';

/** A foreseen reason for the manager to end, with an exit code of its own. */
export class ManagerFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
