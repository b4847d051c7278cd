import type { AdminErrorCode } from '@holdfast/config';

/** Why a claim or a change was not accepted. Its message names fields, never their values. */
export class Refusal extends Error {
  readonly code: AdminErrorCode;

  constructor(code: AdminErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
