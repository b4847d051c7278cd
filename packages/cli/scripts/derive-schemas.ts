import { readdirSync } from 'node:fs';
import { inRepository, readManifests, type Api } from '@holdfast/envtest';
import { ALL_KINDS, KINDS } from '@holdfast/manager/kinds';
import type { Schema, Schemas } from '../src/input/schema.ts';

/** The experimental channel is the standard one plus a few fields and versions. */
const GATEWAY_CRDS = inRepository('.tools/gateway-api/config/crd/experimental');
const OBJECT_META = '#/components/schemas/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta';

type Bound = `${'min' | 'max'}${'imum' | 'Length' | 'Items' | 'Properties'}`;

interface OpenApi
  extends
    Pick<Schema, 'type' | 'required' | 'default' | 'enum' | 'pattern' | 'example'>,
    Partial<Record<Bound, number>> {
  $ref?: string;
  allOf?: OpenApi[];
  format?: string;
  properties?: Record<string, OpenApi>;
  additionalProperties?: OpenApi;
  items?: OpenApi;
  'x-kubernetes-list-type'?: string;
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-validations'?: { rule: string; message?: string; fieldPath?: string }[];
  'x-kubernetes-group-version-kind'?: { kind: string }[];
}

interface CrdSpec {
  names: { kind: string };
  versions: { name: string; schema: { openAPIV3Schema: OpenApi } }[];
}

/** Kubernetes escapes the field `namespace`, and our CEL library has no `has` after an index. */
function portable(rule: string): string {
  return rule
    .replaceAll('__namespace__', 'namespace')
    .replace(/has\(([\w.]+\[\d+\])\.(\w+)\)/g, "('$2' in $1)");
}

/** Keeps what decides whether an object is admitted, and each distinct object schema once. */
class Condenser {
  readonly definitions: Record<string, Schema> = {};
  private readonly names = new Map<string, string>();

  constructor(private readonly components: Record<string, OpenApi>) {}

  /** A status is not the writer's to set, so any will do. */
  kind(kind: string, root: OpenApi, builtIn: boolean): string {
    const metadata = this.condense({ $ref: OBJECT_META }, kind, 'metadata', true);
    const shape = this.shape(
      { ...root, properties: { ...root.properties, status: {} } },
      kind,
      '',
      builtIn,
    );
    return this.define(kind, { ...shape, properties: { ...shape.properties, metadata } });
  }

  private condense(
    source: OpenApi,
    kind: string,
    field: string,
    builtIn: boolean,
  ): Schema | string {
    const reference = (source.allOf?.[0] ?? source).$ref?.split('/').at(-1);
    const target = reference === undefined ? source : (this.components[reference] ?? {});
    const shape = this.shape(target, kind, field, builtIn);
    return shape.properties || shape.pattern ? this.define(`${kind}.${field}`, shape) : shape;
  }

  private shape(source: OpenApi, kind: string, field: string, builtIn: boolean): Schema {
    const part = (schema: OpenApi | undefined, name = field): Schema | string | undefined =>
      schema && this.condense(schema, kind, name, builtIn);
    const properties = Object.entries(source.properties ?? {}).map(
      ([name, schema]) => [name, part(schema, name)] as const,
    );
    // Go's zero values are published as defaults, though they are never stored.
    const isZero = builtIn && (!source.default || typeof source.default === 'object');
    const listType = builtIn ? undefined : source['x-kubernetes-list-type'];
    const rules = source['x-kubernetes-validations']
      ?.filter(({ rule }) => !rule.includes('oldSelf'))
      .map(({ rule, message = rule, fieldPath = '' }) => [
        portable(rule),
        message,
        ...fieldPath.split('.').slice(1),
      ]);
    const shape = {
      type: source.type,
      properties: source.properties && Object.fromEntries(properties),
      additionalProperties: part(source.additionalProperties),
      items: part(source.items),
      required: source.required,
      default: isZero ? undefined : source.default,
      enum: source.enum,
      pattern: source.pattern,
      example: source.example,
      base64: source.format === 'byte' || undefined,
      least: source.minimum ?? source.minLength ?? source.minItems ?? source.minProperties,
      most: source.maximum ?? source.maxLength ?? source.maxItems ?? source.maxProperties,
      uniqueBy: { set: [], map: source['x-kubernetes-list-map-keys'] }[listType ?? ''],
      rules,
    };
    return JSON.parse(JSON.stringify(shape)) as Schema;
  }

  private define(wanted: string, shape: Schema): string {
    const text = JSON.stringify(shape);
    let name = this.names.get(text);
    if (name !== undefined) return name;
    name = wanted;
    for (let count = 2; name in this.definitions; count++) name = `${wanted}${count}`;
    this.names.set(text, name);
    this.definitions[name] = shape;
    return name;
  }
}

function readCrds(): CrdSpec[] {
  const files = readdirSync(GATEWAY_CRDS).filter((file) =>
    ALL_KINDS.some((kind) => file === `${KINDS[kind].group}_${KINDS[kind].plural}.yaml`),
  );
  return [...files.map((file) => `${GATEWAY_CRDS}/${file}`), inRepository('charts/holdfast/crds')]
    .flatMap(readManifests)
    .map(({ spec }) => spec as CrdSpec);
}

/** The schemas of every kind that the parser reads: the API server's own, and those of the CRDs. */
export async function deriveSchemas(api: Api): Promise<Schemas> {
  const components: Record<string, OpenApi> = {};
  const builtIn = ALL_KINDS.filter((kind) => KINDS[kind].source !== 'custom');
  for (const group of new Set(builtIn.map((kind) => KINDS[kind].group))) {
    const path = `/openapi/v3/${group ? `apis/${group}` : 'api'}/v1`;
    const document = await api.send<{ components: { schemas: object } }>('GET', path);
    Object.assign(components, document.components.schemas);
  }
  const crds = readCrds();
  const condenser = new Condenser(components);

  const kinds = ALL_KINDS.map((kind) => {
    const { group, versions } = KINDS[kind];
    const crd = crds.find(({ names }) => names.kind === kind);
    const byVersion = versions.flatMap((version) => {
      const root = crd
        ? crd.versions.find(({ name }) => name === version)?.schema.openAPIV3Schema
        : Object.values(components).find(
            (one) => one['x-kubernetes-group-version-kind']?.[0]?.kind === kind,
          );
      const apiVersion = group ? `${group}/${version}` : version;
      return root ? [[apiVersion, condenser.kind(kind, root, !crd)] as const] : [];
    });
    return [kind, Object.fromEntries(byVersion)] as const;
  });
  return { kinds: Object.fromEntries(kinds), definitions: condenser.definitions };
}
