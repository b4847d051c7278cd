// What wrk and h2load print. A run in which any request failed has no figure.

export interface Summary {
  readonly requests: number;
  readonly perSecond: number;
}

function summary(output: string, requests: RegExp, perSecond: RegExp, failed: boolean): Summary {
  const read = (pattern: RegExp): number => Number(pattern.exec(output)?.[1]);
  if (failed) throw new Error(`Requests failed:\n${output}`);
  if (!(read(requests) > 0 && read(perSecond) > 0))
    throw new Error(`No request was answered:\n${output}`);
  return { requests: read(requests), perSecond: read(perSecond) };
}

export function parseWrk(output: string): Summary {
  const failed = /Non-2xx|Socket errors/.test(output);
  return summary(output, /(\d+) requests in/, /^Requests\/sec:\s*([\d.]+)/m, failed);
}

export function parseH2load(output: string): Summary {
  const failed = /\b[1-9]\d* (failed|errored|timeout|[345]xx)/.test(output);
  return summary(output, /(\d+) succeeded/, /([\d.]+) req\/s/, failed);
}
