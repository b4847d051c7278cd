import { isDeepStrictEqual } from 'node:util';
import type { Policies, TemplatedHeaders } from '@holdfast/config';

type Headers = Policies['templatedHeaders'];

/** Of two values for one header, the later counts. Names must be in lower case. */
export function lastOfEachName(headers: TemplatedHeaders): TemplatedHeaders {
  return [...new Map(headers.map((header) => [header.name, header])).values()];
}

/**
 * What must be applied after `base` to have the effect of `whole`, which sets every header that
 * `base` does. This lets a route with one header of its own still share the entry that has the rest.
 */
export function headersBeyond(base: Headers, whole: Headers): Headers {
  const beyond = (side: 'request' | 'response'): TemplatedHeaders | undefined => {
    const inBase = new Map(base?.[side]?.map(({ name, value }) => [name, value]));
    const all: TemplatedHeaders | undefined = whole?.[side];
    const rest = all?.filter(
      ({ name, value, adds }) => adds ?? !isDeepStrictEqual(inBase.get(name), value),
    );
    return rest?.length ? rest : undefined;
  };
  const [request, response] = [beyond('request'), beyond('response')];
  return (request ?? response) && { request, response };
}
