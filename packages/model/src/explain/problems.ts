// The problems that explain what becomes of a request: those of the object that takes it, and those
// of any policy that the object's problems blame. A route only says which policy has closed it,
// because its owner may not be allowed to read that policy. Whoever made the survey has read it.
import type { Source } from '@holdfast/config';
import type { ObjectRef, Reason } from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { isKind } from '@holdfast/parser/kinds';
import { isError, OF_ONE_TARGET, type Finding } from '../finding.ts';
import type { Survey } from '../survey/survey.ts';

const BLAMES_A_POLICY: readonly Reason[] = [
  'InvalidBackendTLSPolicy',
  'PolicyNotFound',
  'ProtectionNotApplied',
];

function findingsOf(survey: Survey, ref: Source | ObjectRef): Finding[] {
  const name = describeRef(ref);
  return survey.findings.filter(({ object }) => describeRef(object) === name);
}

/**
 * A survey of files leaves out the errors that the cluster may not have, such as a Secret that is not
 * in the files. They close the route in its config all the same, so they are the cause here.
 */
function withUnreported(survey: Survey, object: ObjectRef): Finding[] {
  const reported = findingsOf(survey, object);
  const idOf = ({ field, message }: Pick<Finding, 'field' | 'message'>): string => field + message;
  const known = new Set(reported.map(idOf));
  const unreported = survey.translator
    .problems(object)
    .filter((problem) => isError(problem) && !problem.subject?.part && !known.has(idOf(problem)))
    .map((problem) => ({ ...survey.locate(object, problem.field), object, ...problem }));
  return [...reported, ...unreported];
}

/** `isClosed` says that the proxy answers the request with an error in place of the object's rule. */
export function problemsBehind(survey: Survey, source: Source, isClosed = false): Finding[] {
  const { kind, namespace, name } = source;
  const own =
    isClosed && isKind(kind)
      ? withUnreported(survey, { kind, namespace: namespace || undefined, name })
      : findingsOf(survey, source);
  const blamed = new Map(
    own.flatMap(({ reason, subject: { object } = {} }) =>
      object && BLAMES_A_POLICY.includes(reason) ? [[describeRef(object), object] as const] : [],
    ),
  );
  const causes = [...blamed.values()]
    .flatMap((policy) => withUnreported(survey, policy))
    .filter((finding) => isError(finding) && !OF_ONE_TARGET.includes(finding.reason));
  return [...own, ...causes];
}
