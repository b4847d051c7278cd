import { readdirSync, readFileSync } from 'node:fs';
import { APIS } from '@holdfast/parser/apis';
import { z } from 'zod';
import { chartFiles } from '../scripts/chart-files.ts';
import { crdOf } from '../scripts/crd.ts';
import { ALL_KINDS, KINDS } from '../src/caches/kinds.ts';

const inChart = (path) => new URL(`../../../charts/holdfast/${path}`, import.meta.url);

test("the chart's CRDs and rules are as `make generate` would write them", () => {
  const committed = ['crds', 'files/generated']
    .flatMap((folder) => readdirSync(inChart(folder)).map((file) => `${folder}/${file}`))
    .map((path) => [path, readFileSync(inChart(path), 'utf8')]);
  expect(Object.fromEntries(committed)).toEqual(Object.fromEntries(chartFiles()));
});

test('the parser stores each kind of the table, and has a status for those that it says', () => {
  const stored = APIS.flatMap(({ resources }) => resources.map(({ kind }) => kind));
  expect(stored.sort()).toEqual([...ALL_KINDS].sort());
  const withStatus = APIS.flatMap(({ translators }) => translators)
    .filter(({ mergeStatus }) => mergeStatus)
    .map(({ resource }) => resource.kind);
  expect(withStatus.sort()).toEqual(ALL_KINDS.filter((kind) => KINDS[kind].status).sort());
});

describe('the CRD that is made from a schema', () => {
  function schemaOf(field) {
    const spec = z.strictObject({ field });
    const crd = crdOf({ kind: 'FleetConfig', description: '', spec, columns: [] });
    return crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.field;
  }

  test("has a default only where `meta` gives one, so that zod's are not stored", () => {
    expect(schemaOf(z.int().default(3))).toEqual({ type: 'integer' });
    expect(schemaOf(z.string().prefault('5m'))).toEqual({ type: 'string' });
    expect(schemaOf(z.int().default(3).meta({ default: 3 }))).toEqual({
      type: 'integer',
      default: 3,
    });
  });

  test.each([
    ['cannot say "boolean or string"', z.union([z.string(), z.boolean()])],
    ['has no keyword "allOf"', z.string().regex(/a/).regex(/b/)],
    ['has no keyword "maxlength"', z.string().meta({ maxlength: 3 })],
  ])('is refused, by its field, if it %s', (why, field) => {
    expect(() => schemaOf(z.array(field))).toThrow(`FleetConfig.spec.field[]: a CRD ${why}`);
  });

  test('is refused without a schema for a status that we write', () => {
    const definition = { kind: 'UpgradePlan', description: '', spec: z.object({}), columns: [] };
    expect(() => crdOf(definition)).toThrow('UpgradePlan: we write its status');
  });
});
