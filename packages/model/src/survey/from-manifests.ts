import {
  createTranslator,
  type ObjectRef,
  type ParserOptions,
  type RawObject,
} from '@holdfast/parser';
import { describeRef } from '@holdfast/parser/describe-ref';
import { ALL_KINDS } from '@holdfast/parser/kinds';
import { isError, type Finding, type Position } from '../finding.ts';
import { some } from '../words.ts';
import { assumeClasses, assumeNamespaces } from './assumptions.ts';
import { unclaimedNotes } from './classes.ts';
import { noObjects, parserFindings, type Objects, type Survey } from './survey.ts';

export interface Manifest {
  readonly ref: ObjectRef;
  /** As the API server would store it. Undefined if it would refuse it. */
  readonly object: RawObject | undefined;
  locate(field: string): Position;
}

export interface Manifests {
  /** By `describeRef`, in the order of the input. */
  readonly byRef: ReadonlyMap<string, Manifest>;
  /** What is wrong before the parser is asked. */
  readonly findings: readonly Finding[];
}

const DOUBTS = {
  endpoints: (subjects: string) =>
    `Endpoints of ${subjects}: the input has no EndpointSlice for them.`,
  secrets: (subjects: string) => `${subjects}: not in the input, and needed in the cluster.`,
  labels: (subjects: string) =>
    `Whether a listener's selector admits ${subjects}: its labels are not in the input.`,
};
type Doubt = readonly [keyof typeof DOUBTS, subject: string];

export function objectsOf({ byRef }: Manifests): Objects {
  const objects = noObjects();
  for (const { ref, object } of byRef.values()) if (object) objects[ref.kind].push(object);
  return objects;
}

/** As `namespace/name`. */
export function servicesWithSlices({ EndpointSlice }: Objects): Set<string> {
  return new Set(
    EndpointSlice.map(
      ({ metadata: { namespace = '', labels } }) =>
        `${namespace}/${labels?.['kubernetes.io/service-name'] ?? ''}`,
    ),
  );
}

/** Tells the problems that may come only of what manifests seldom hold. */
function doubter(
  objects: Objects,
  assumedNamespaces: ReadonlySet<string>,
  knowsEndpointsOf: Survey['knowsEndpointsOf'],
): (finding: Finding) => Doubt | undefined {
  const selectsByLabel = JSON.stringify([objects.Gateway, objects.ListenerSet]).includes(
    '"from":"Selector"',
  );
  return ({ reason, subject: { object: other, missing } = {}, object: { namespace = '' } }) => {
    if (other && reason === 'NoEndpoints' && !knowsEndpointsOf(other))
      return ['endpoints', describeRef(other)];
    if (missing && (other?.kind === 'Secret' || other?.kind === 'ConfigMap'))
      return ['secrets', describeRef(other)];
    if (reason === 'NotAllowedByListeners' && selectsByLabel && assumedNamespaces.has(namespace))
      return ['labels', `Namespace ${namespace}`];
    return undefined;
  };
}

/** For a problem that calls `refused` missing: the same, but leading to why it is refused. */
function pointingTo(refused: ObjectRef, finding: Finding, { findings }: Manifests): Finding {
  const name = describeRef(refused);
  const flaws = findings
    .filter((one) => isError(one) && describeRef(one.object) === name)
    .map(({ field, file = '', line = 1 }) => `${field} at ${file}:${line}`);
  const message = `the API server would refuse ${name}`;
  return { ...finding, subject: { object: refused }, message, fix: `Correct ${some(flaws)}.` };
}

/** A route is not blamed for a policy in which nothing is known to be wrong. */
function withoutBaseless(findings: readonly Finding[]): Finding[] {
  const flawed = new Set(findings.filter(isError).map(({ object }) => describeRef(object)));
  return findings.filter(({ reason, subject: { object: cause } = {} }) => {
    const blamesPolicy = reason === 'ProtectionNotApplied' && cause?.kind === 'RoutePolicy';
    return !blamesPolicy || flawed.has(describeRef(cause));
  });
}

function byPosition(
  { file: a = '', line: first = 0 }: Finding,
  { file: b = '', line: second = 0 }: Finding,
): number {
  return Number(a > b) - Number(a < b) || first - second;
}

export function surveyManifests(
  manifests: Manifests,
  options: ParserOptions,
  objects = objectsOf(manifests),
): Survey {
  const refused = [...manifests.byRef.values()].flatMap(({ ref, object }) => (object ? [] : ref));
  const assumed = assumeClasses(objects, options, refused);
  const withSlices = servicesWithSlices(objects);
  const knowsEndpointsOf: Survey['knowsEndpointsOf'] = ({ namespace = '', name }) =>
    withSlices.has(`${namespace}/${name}`);
  const doubtAbout = doubter(objects, assumeNamespaces(objects), knowsEndpointsOf);
  const translator = createTranslator(options);
  for (const kind of ALL_KINDS) translator.replace(kind, objects[kind]);
  translator.flush();

  const locate = (ref: ObjectRef, field: string): ReturnType<Survey['locate']> =>
    manifests.byRef.get(describeRef(ref))?.locate(field);
  const findings = [...manifests.findings];
  const doubts = new Map<Doubt[0], Set<string>>();
  for (const finding of parserFindings(translator)) {
    const { object: other, missing } = finding.subject ?? {};
    const located = (): Finding => ({ ...locate(finding.object, finding.field), ...finding });
    // An object that would be refused has its own finding, and is not also missing. Only the users
    // of a FleetConfig are told too, since without it a whole fleet is not deployed.
    if (other && missing && manifests.byRef.has(describeRef(other))) {
      if (other.kind === 'FleetConfig') findings.push(pointingTo(other, located(), manifests));
      continue;
    }
    const doubt = doubtAbout(finding);
    if (doubt) doubts.set(doubt[0], (doubts.get(doubt[0]) ?? new Set<string>()).add(doubt[1]));
    else findings.push(located());
  }
  const notJudged = [
    ...assumed,
    ...unclaimedNotes(objects, translator),
    ...[...doubts].map(([topic, subjects]) => DOUBTS[topic](some([...subjects].sort()))),
  ];
  return {
    options,
    watchedNamespaces: [],
    objects,
    unwatched: noObjects(),
    translator,
    findings: withoutBaseless(findings).sort(byPosition),
    refused,
    notJudged,
    locate,
    knowsEndpointsOf,
  };
}
