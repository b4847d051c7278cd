// Makes a CRD from a kind's row and its zod schemas. zod writes the JSON Schema, and this puts that
// into the dialect which Kubernetes calls a structural schema.
import type { Definition } from '@holdfast/parser/custom-resource';
import { z } from 'zod';
import { KINDS } from '../src/caches/kinds.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** What a CRD takes as zod writes it, in the order in which it is printed. */
const KEYWORDS = [
  ...[
    'description',
    'type',
    'format',
    'nullable',
    'default',
    'enum',
    'pattern',
    'example',
    'required',
  ],
  ...['minimum', 'exclusiveMinimum', 'maximum', 'exclusiveMaximum', 'multipleOf'],
  ...['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'],
  ...[
    'int-or-string',
    'preserve-unknown-fields',
    'list-type',
    'list-map-keys',
    'map-type',
    'validations',
  ].map((name) => `x-kubernetes-${name}`),
];

/** A structural schema has no unions. These are the two for which Kubernetes has a keyword. */
function unionKeywords(options: readonly JsonSchema[], path: string): JsonSchema {
  const names = options
    .map(({ format, type }) => format ?? type)
    .sort()
    .join(' or ');
  if (names === 'cidrv4 or cidrv6') return { type: 'string', format: 'cidr' };
  if (names === 'integer or string') return { 'x-kubernetes-int-or-string': true };
  throw new Error(`${path}: a CRD cannot say "${names}"; use one type, or a field for each choice`);
}

function structural(schema: JsonSchema, path: string): JsonSchema {
  // `readOnly` comes from `.readonly()`, which is only about TypeScript.
  const { properties = {}, additionalProperties, items, anyOf, readOnly, ...own } = schema;
  if (anyOf) Object.assign(own, unionKeywords(anyOf, path));
  // zod spells out what `integer` and `date-time` mean to it.
  if (own.minimum === Number.MIN_SAFE_INTEGER) delete own.minimum;
  if (own.maximum === Number.MAX_SAFE_INTEGER) delete own.maximum;
  if (own.format === 'date-time') delete own.pattern;

  const nested: JsonSchema = {};
  if (items) nested.items = structural(items as JsonSchema, `${path}[]`);
  for (const [name, field] of Object.entries(properties))
    (nested.properties ??= {})[name] = structural(field as JsonSchema, `${path}.${name}`);
  // The API server drops unknown fields by itself, so a strict object needs no keyword.
  if (typeof additionalProperties === 'object') {
    if (Object.keys(additionalProperties).length === 0)
      own['x-kubernetes-preserve-unknown-fields'] = true;
    else nested.additionalProperties = structural(additionalProperties, `${path}.*`);
  }

  const unknown = Object.keys(own).find((keyword) => !KEYWORDS.includes(keyword));
  if (unknown)
    throw new Error(`${path}: a CRD has no keyword "${unknown}"; use a refine and a CEL rule`);
  const present = KEYWORDS.filter((keyword) => own[keyword] !== undefined);
  return { ...Object.fromEntries(present.map((keyword) => [keyword, own[keyword]])), ...nested };
}

function openApiSchema({ kind, description, spec, status }: Definition): JsonSchema {
  const root = z.object({
    apiVersion: z.string().optional(),
    kind: z.string().optional(),
    metadata: z.object({}).optional(),
    spec,
    ...(status && { status: status.optional() }),
  });
  const schema = z.toJSONSchema(root.describe(description), {
    target: 'openapi-3.0',
    io: 'input',
    override({ zodSchema, jsonSchema }) {
      // A CRD's default is written into every stored object, so it takes `.meta({ default })`.
      if (['default', 'prefault'].includes(zodSchema._zod.def.type))
        jsonSchema.default = z.globalRegistry.get(zodSchema)?.default;
    },
  });
  return structural(schema, kind);
}

export function crdOf(definition: Definition): object {
  const { kind, status, columns, labels } = definition;
  const { group, plural, shortName, versions, scope, status: writesStatus } = KINDS[kind];
  if (writesStatus && !status)
    throw new Error(`${kind}: we write its status, so give that a schema`);
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, ...(labels && { labels }) },
    spec: {
      group,
      scope: scope === 'cluster' ? 'Cluster' : 'Namespaced',
      names: {
        kind,
        plural,
        singular: kind.toLowerCase(),
        ...(shortName && { shortNames: [shortName] }),
        categories: ['holdfast'],
      },
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        ...(status && { subresources: { status: {} } }),
        additionalPrinterColumns: columns,
        schema: { openAPIV3Schema: openApiSchema(definition) },
      })),
    },
  };
}
