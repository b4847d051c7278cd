// Our own kinds are written as zod schemas, and `make generate` makes the chart's CRDs from them.
//
// What zod can say in JSON Schema (types, bounds, patterns, enums, required fields, descriptions)
// holds in both the API server and our code. A `refine`, a `transform` and a `default` run only in
// our code. Whatever is given to `.meta()` goes only into the CRD:
//
//   z.string().max(32).refine(isDuration).meta(cel({ rule: 'duration(self) > ...', message: '...' }))
import { z } from 'zod';
import type { Problem, RawObject, Reason } from './contract.ts';
import type { Kind, WatchedKind } from './kinds.ts';
import { resource, type Resource } from './translation/index.ts';

/** A column of `kubectl get`. One with a priority shows only with `-o wide`. */
interface PrinterColumn {
  readonly name: string;
  readonly type: 'string' | 'integer' | 'date';
  readonly jsonPath: string;
  readonly priority?: number;
}

/** What a CRD says beyond the kind's row in `kinds.ts`. */
export interface Definition<K extends WatchedKind = WatchedKind, Spec = unknown> {
  readonly kind: K;
  readonly description: string;
  readonly spec: z.ZodType<Spec>;
  /** Needed if the kind's row says that we write a status. */
  readonly status?: z.ZodType;
  readonly columns: readonly PrinterColumn[];
  /** Of the CRD itself. */
  readonly labels?: Readonly<Record<string, string>>;
}

export const AGE_COLUMN: PrinterColumn = {
  name: 'Age',
  type: 'date',
  jsonPath: '.metadata.creationTimestamp',
};

/** For `.meta()`: rules in CEL, which the API server checks. */
export function cel(
  ...rules: { readonly rule: string; readonly message: string; readonly fieldPath?: string }[]
): z.GlobalMeta {
  return { 'x-kubernetes-validations': rules };
}

/** For `.meta()` on an array: these fields identify an item, as server-side apply merges it. */
export function keyedBy(...fields: string[]): z.GlobalMeta {
  return { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': fields };
}

/** The `conditions` of a status, as Kubernetes has them by convention. */
export const conditions = z
  .array(
    z.object({
      type: z.string(),
      status: z.enum(['True', 'False', 'Unknown']),
      reason: z.string(),
      message: z.string(),
      observedGeneration: z.int().optional(),
      lastTransitionTime: z.iso.datetime(),
    }),
  )
  .meta(keyedBy('type'));

const MAX_PROBLEMS = 10;

/** What the schema found wrong with a spec. */
export function schemaProblems(
  kind: Kind,
  reason: Reason,
  error: z.ZodError | undefined,
): Problem[] {
  return (error?.issues.slice(0, MAX_PROBLEMS) ?? []).map(({ path, message }) => ({
    severity: 'error',
    reason,
    field: z.core.toDotPath(['spec', ...path]),
    message,
    fix: `Correct or remove the field; \`kubectl explain ${kind.toLowerCase()}.spec\` describes each.`,
  }));
}

/**
 * The objects of one of our kinds. Each is checked against the schema again, since it may come
 * from a file, or through a CRD of another release. Listing the result in an `Api` is also what
 * makes `make generate` write the CRD.
 */
export function customResource<Spec, T>(
  definition: Definition<Kind, Spec>,
  pick: (spec: z.ZodSafeParseResult<Spec>, object: RawObject) => T,
): Resource<T> & { readonly definition: Definition } {
  const objects = resource(definition.kind, (object: RawObject & { spec?: unknown }) =>
    pick(definition.spec.safeParse(object.spec ?? undefined), object),
  );
  return { ...objects, definition };
}
