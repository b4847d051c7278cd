// Each cases/<api>/<name>.yaml is translated and compared with <name>.out.yaml beside it.
// A case is read on top of its folder's _base.yaml, and its output leaves out what that gives alone.
// To write the outputs anew: make cases
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { makeCertificate, secret, tlsSecret } from '@holdfast/envtest';
import { format, resolveConfig } from 'prettier';
import { Document, isCollection, parseAllDocuments, visit } from 'yaml';
import { Cluster, type TestObject } from './support/cluster.ts';

const CASES = fileURLToPath(new URL('cases/', import.meta.url));
const names = readdirSync(CASES, { recursive: true, encoding: 'utf8' })
  .filter((file) => /(?<!\.out|_base)\.yaml$/.test(file))
  .map((file) => file.replace(/\.yaml$/, ''));

/** Only a case that has the class `nginx` is affected. */
const ADOPTING = {
  adoptNginx: {
    className: 'nginx',
    configMap: { namespace: 'edge', name: 'nginx' },
    writeStatus: false,
  },
};

/** A Secret with `certificateFor: [hosts]` gets a new key, so that none is kept in the repository. */
function readObjects(name: string) {
  return parseAllDocuments(readFileSync(`${CASES}${name}.yaml`, 'utf8')).map((document) => {
    const { certificateFor, stringData, ...object } = document.toJS();
    if (stringData) return { ...secret('', stringData), ...object };
    return { ...(certificateFor && tlsSecret('', makeCertificate(certificateFor))), ...object };
  });
}

type Outcome = ReturnType<Cluster['outcome']>;

/** A condition on one line. The message of one that holds says nothing new. */
function shorten(key: string, value: unknown) {
  if (key !== 'conditions') return value;
  return (value as Record<string, string>[]).map(({ type, status, reason, message }) =>
    reason === type ? type : `${type} is ${status} (${reason}) ${message}`,
  );
}

/** Leaves out what is random, only repeats an entry's key, or is the same without the case. */
function abridge({ fleets, problems, statuses }: Outcome, base: Outcome) {
  const result: Record<string, object> = {};
  for (const [id, { config }] of Object.entries(fleets)) {
    const tables: Record<string, Record<string, unknown>> = {};
    for (const change of config) {
      if (base.fleets[id]?.config.some((other) => isDeepStrictEqual(other, change))) continue;
      const [table, key, entry] = change;
      const { source, chain, privateKey, bundle, ...rest } = entry as Record<string, unknown>;
      (tables[table] ??= {})[key] = rest;
      result[id] = tables;
    }
  }
  const own = Object.entries(statuses).filter(([id]) => !(id in base.statuses));
  const reports = Object.entries({ problems, statuses: Object.fromEntries(own) });
  const all = {
    ...result,
    ...Object.fromEntries(reports.filter(([, of]) => Object.keys(of).length)),
  };
  return JSON.parse(JSON.stringify(all, shorten));
}

async function render(value: object, filepath: string) {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, (_key, node, ancestors) => {
    if (isCollection(node) && ancestors.length > 6) node.flow = JSON.stringify(node).length < 95;
  });
  const text = document.toString({ lineWidth: 0 });
  return format(text, { ...(await resolveConfig(filepath)), filepath });
}

test.each(names)('%s', async (name) => {
  const file = `${CASES}${name}.out.yaml`;
  const baseName = `${dirname(name)}/_base`;
  const base = existsSync(`${CASES}${baseName}.yaml`) ? readObjects(baseName) : [];
  const outcomeOf = (objects: TestObject[]) => new Cluster(objects, ADOPTING).outcome();
  const outcome = abridge(outcomeOf([...base, ...readObjects(name)]), outcomeOf(base));
  const actual = await render(outcome, file);
  if (process.env.UPDATE) writeFileSync(file, actual);
  expect(actual).toBe(readFileSync(file, 'utf8'));
});
