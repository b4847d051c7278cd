// What RoutePolicy and BackendPolicy have in common: they attach to their targets as GEP-713 says.
import { z } from 'zod';
import type { RawObject } from './contract.ts';
import { objectRank } from './core/rank.ts';
import { AGE_COLUMN, cel, conditions, type Definition } from './custom-resource.ts';
import { KINDS, type Kind } from './kinds.ts';
import { objectName } from './spec-fields.ts';

export const sectionName = z.string().min(1).max(253);

export function targetRefs<K extends Kind>(
  kinds: readonly [K, ...K[]],
  section: string,
): z.ZodArray<z.ZodType<{ kind: K }>> {
  const groups = kinds.map((kind) => `'${kind}': '${KINDS[kind].group}'`).join(', ');
  const message = `the group must be ${[...new Set(kinds.map((kind) => `"${KINDS[kind].group}"`))].join(' or ')}, whichever the kind belongs to`;
  const target = z
    .strictObject({
      group: z.string().max(253).optional().describe("By default the kind's."),
      kind: z.enum(kinds),
      name: objectName,
      sectionName: sectionName.optional().describe(section),
    })
    .refine(({ group, kind }) => group === undefined || group === KINDS[kind].group, {
      path: ['group'],
      error: message,
    })
    .meta(
      cel({
        rule: `!has(self.group) || self.group == {${groups}}[self.kind]`,
        fieldPath: '.group',
        message,
      }),
    );
  return z.array(target).max(16);
}

export interface Target<K extends Kind = Kind> {
  readonly kind: K;
  readonly name: string;
  readonly sectionName?: string | undefined;
}

export interface AttachedPolicy<K extends Kind> {
  readonly namespace: string;
  readonly name: string;
  readonly generation: number;
  readonly rank: string;
  /** By their positions in `targetRefs`. Null for one that cannot be read. */
  readonly targets: readonly (Target<K> | null)[];
}

/** Targets are read even from a spec that is not valid, since that may have to close them. */
export function attachedPolicy<K extends Kind>(
  kind: Kind,
  kinds: readonly [K, ...K[]],
  object: RawObject,
): AttachedPolicy<K> {
  const { namespace = '', name, generation = 1 } = object.metadata;
  const target = z.object({
    kind: z.enum(kinds),
    name: z.string(),
    sectionName: z.string().optional(),
  });
  const written = z.object({
    spec: z.object({ targetRefs: z.array(target.nullable().catch(null)) }),
  });
  const targets = written.safeParse(object).data?.spec.targetRefs ?? [];
  return { namespace, name, generation, rank: objectRank(kind, object.metadata), targets };
}

export function targetKey(kind: string, namespace: string, name: string): string {
  return `${kind}/${namespace}/${name}`;
}

const ancestorRef = z.object({
  group: z.string(),
  kind: z.string(),
  namespace: z.string(),
  name: z.string(),
  sectionName: z.string().optional(),
});

/** The parts of a policy's CRD that are the same for each kind. */
export const POLICY_CRD: Pick<Definition, 'status' | 'columns'> = {
  status: z.object({
    ancestors: z
      .array(z.object({ ancestorRef, controllerName: z.string(), conditions }))
      .max(16)
      .optional(),
  }),
  columns: [
    { name: 'Target', type: 'string', jsonPath: '.spec.targetRefs[0].name' },
    {
      name: 'Accepted',
      type: 'string',
      jsonPath: '.status.ancestors[0].conditions[?(@.type=="Accepted")].status',
    },
    {
      name: 'Reason',
      type: 'string',
      jsonPath: '.status.ancestors[0].conditions[?(@.type=="Accepted")].reason',
    },
    AGE_COLUMN,
  ],
};
