// What wrk and h2load print. A run in which any request failed has no figure.

function answered(output: string, count: RegExp, failure: RegExp): number {
  if (failure.test(output)) throw new Error(`Requests failed:\n${output}`);
  const requests = Number(count.exec(output)?.[1]);
  if (!(requests > 0)) throw new Error(`No request was answered:\n${output}`);
  return requests;
}

/** Gives the number of requests answered. */
export function parseWrk(output: string): number {
  return answered(output, /(\d+) requests in/, /Non-2xx|Socket errors/);
}

/** Gives the number of requests answered. */
export function parseH2load(output: string): number {
  return answered(output, /(\d+) succeeded/, /\b[1-9]\d* (failed|errored|timeout|[345]xx)/);
}
