import type { Clock } from './environment.ts';
import { foreignAnswer, responseError, type Status } from './errors.ts';
import type { KubeObject } from './resource.ts';

export type WatchEvent<T> =
  | { readonly type: 'ADDED' | 'MODIFIED' | 'DELETED'; readonly object: T }
  | { readonly type: 'BOOKMARK'; readonly object: KubeObject };

/** Parses a body that the API server should have written, and so must be a JSON object. */
export function parseAnswer(request: string, text: string): object {
  let answer: unknown;
  try {
    answer = JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may be part of a Secret.
    throw foreignAnswer(request);
  }
  if (typeof answer !== 'object' || answer === null) throw foreignAnswer(request);
  return answer;
}

async function* lines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of chunks) {
    const [first = '', ...rest] = chunk.split('\n');
    unfinished += first;
    for (const next of rest) {
      yield unfinished;
      unfinished = next;
    }
  }
  yield unfinished;
}

/** The events of a watch's body. An error sent within the stream is thrown like any other. */
export async function* readEvents<T>(
  request: string,
  chunks: AsyncIterable<string>,
  clock: Clock,
  adopt: (object: KubeObject) => T,
): AsyncGenerator<WatchEvent<T>> {
  for await (const line of lines(chunks)) {
    if (line === '') continue;
    const { type, object } = parseAnswer(request, line) as {
      type?: WatchEvent<T>['type'] | 'ERROR';
      object?: Partial<KubeObject>;
    };
    if (type === 'ERROR' && object) {
      const { code } = object as Status;
      throw responseError(request, { code, body: JSON.stringify(object) }, clock.date());
    }
    if (!type || type === 'ERROR' || !object?.metadata?.resourceVersion)
      throw foreignAnswer(request);
    const whole = object as KubeObject;
    yield type === 'BOOKMARK' ? { type, object: whole } : { type, object: adopt(whole) };
  }
}
