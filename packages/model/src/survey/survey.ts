import type {
  FleetId,
  Kind,
  ObjectRef,
  ParserOptions,
  RawObject,
  Translator,
} from '@holdfast/parser';
import { ALL_KINDS } from '@holdfast/parser/kinds';
import type { Finding, Position } from '../finding.ts';

export type Objects = Readonly<Record<Kind, RawObject[]>>;

/** The manager's flags that a cluster was translated with, and where they were learnt. */
export interface Settings {
  readonly source: 'manager' | 'deployment' | 'flags';
  /** Of that manager or Deployment. */
  readonly name?: string;
  /** Those in effect, with the ones that the user gave. */
  readonly flags: readonly string[];
  /** Why the better sources did not tell. */
  readonly failures?: readonly string[];
}

/** What the production parser makes of some files, or of a cluster at one moment. */
export interface Survey {
  readonly options: ParserOptions;
  readonly settings?: Settings;
  /** Empty for all. */
  readonly watchedNamespaces: readonly string[];
  readonly objects: Objects;
  /** The Ingresses, Gateways and routes of the other namespaces, if those were read. */
  readonly unwatched: Objects;
  readonly translator: Translator;
  readonly findings: readonly Finding[];
  /** Objects that were left out, since the API server would not take them. */
  readonly refused: readonly ObjectRef[];
  /** What the input does not tell, and what was assumed in its place; a sentence each. */
  readonly notJudged: readonly string[];
  locate(ref: ObjectRef, field: string): Position | undefined;
  /** Manifests seldom hold EndpointSlices, so a Service that has none there may well have endpoints. */
  knowsEndpointsOf(service: Pick<ObjectRef, 'namespace' | 'name'>): boolean;
}

export function noObjects(): Objects {
  return Object.fromEntries(ALL_KINDS.map((kind) => [kind, [] as RawObject[]])) as Objects;
}

/** Those of Ingresses first. */
export function fleetsOf({ translator }: Survey): FleetId[] {
  const isGateway = (id: FleetId): number => Number(id.startsWith('gateway/'));
  return [...translator.fleetIds()].sort().sort((a, b) => isGateway(a) - isGateway(b));
}

export function parserFindings(translator: Translator): Finding[] {
  return [...translator.objectsWithProblems()].flatMap((object) =>
    translator.problems(object).map((problem) => ({ object, ...problem })),
  );
}
