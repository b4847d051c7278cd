import type { Problem, RawObject, Review, ReviewRequest } from '../contract.ts';
import { KINDS } from '../kinds.ts';
import type { Api } from '../translation/index.ts';
import { fleetsOf, type Output } from '../translation/output.ts';
import { isBreaking, newAmong } from './breaking.ts';
import type { LiveEngine } from './lookups.ts';
import { Scratch } from './scratch.ts';

/** About 500 paths. One object's translation cannot be paused, and everyone's changes wait for it. */
const MAX_BYTES = 64 * 1024;

type WithSpec = RawObject & { readonly spec?: Readonly<Record<string, unknown>> };

function isTooLarge({ metadata, spec }: WithSpec): boolean {
  return JSON.stringify([metadata.annotations, spec]).length > MAX_BYTES;
}

/** Just enough of an Ingress or a route to tell whose it is. */
function outline({ metadata, spec = {} }: WithSpec): WithSpec {
  const { ingressClassName, parentRefs } = spec;
  const annotations = Object.entries(metadata.annotations ?? {}).filter(
    ([name]) => name === 'kubernetes.io/ingress.class',
  );
  return {
    metadata: { ...metadata, annotations: Object.fromEntries(annotations) },
    // An Ingress without any route would have no output, even in a class of ours.
    spec: { ingressClassName, parentRefs, rules: [], defaultBackend: {} },
  };
}

function problemsOf(outputs: readonly Output[]): Problem[] {
  return outputs.flatMap(({ problems }) => problems);
}

const isComplete = (outputs: readonly Output[]): boolean => outputs.every(({ judged }) => judged);

export function* review(live: LiveEngine, apis: readonly Api[], request: ReviewRequest): Review {
  const { kind, object, stored, shouldPause } = request;
  const { namespace, name } = object.metadata;
  const scratch = new Scratch(live, apis, { kind, namespace, name }, shouldPause);
  if (isTooLarge(object)) {
    const isAnothers =
      KINDS[kind].joinsFleet && (yield* scratch.translate(outline(object))).outputs.length === 0;
    return isAnothers ? { type: 'judged', problems: [], breaking: [] } : { type: 'too-large' };
  }

  const { value, outputs } = yield* scratch.translate(object);
  if (!isComplete(outputs) && scratch.lacksAKind) return { type: 'unknown' };
  const problems = problemsOf(outputs);
  const isServed = outputs.some((output) => fleetsOf(output).length > 0);
  const reviewed = { kind, value, isServed, options: live.options };
  const breaking = problems.filter((problem) => isBreaking(problem, reviewed));
  if (!stored || breaking.length === 0) return { type: 'judged', problems, breaking };

  // Unless the stored version can be judged too, no error is known to be new.
  const before = isTooLarge(stored) ? undefined : (yield* scratch.translate(stored)).outputs;
  const isComparable = before !== undefined && isComplete(before);
  return {
    type: 'judged',
    problems,
    breaking: isComparable ? newAmong(kind, breaking, problemsOf(before)) : [],
  };
}
