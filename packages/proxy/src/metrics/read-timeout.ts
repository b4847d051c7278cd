/** A frozen HAProxy must not take the agent's other metrics with it. */
export const READ_TIMEOUT_MS = 3_000;
