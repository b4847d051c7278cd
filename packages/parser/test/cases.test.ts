// Each cases/<api>/<name>.yaml is translated and compared with <name>.out.yaml beside it.
// To write those anew: UPDATE=1 make test T=packages/parser/test/cases
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { makeCertificate, tlsSecret } from '@holdfast/envtest';
import { format, resolveConfig } from 'prettier';
import { Document, isCollection, parseAllDocuments, visit } from 'yaml';
import { Cluster } from './support/cluster.ts';

const CASES = fileURLToPath(new URL('cases/', import.meta.url));
const names = readdirSync(CASES, { recursive: true, encoding: 'utf8' })
  .filter((file) => /(?<!\.out)\.yaml$/.test(file))
  .map((file) => file.replace(/\.yaml$/, ''));

/** A Secret with `certificateFor: [hosts]` gets a new key, so that none is kept in the repository. */
function readObjects(name: string) {
  return parseAllDocuments(readFileSync(`${CASES}${name}.yaml`, 'utf8')).map((document) => {
    const { certificateFor, ...object } = document.toJS();
    return { ...(certificateFor && tlsSecret('', makeCertificate(certificateFor))), ...object };
  });
}

/** Leaves out what is random, or only repeats an entry's key. */
function abridge({ fleets, problems, statuses }: ReturnType<Cluster['outcome']>) {
  const result: Record<string, object> = {};
  for (const [id, { config }] of Object.entries(fleets)) {
    const tables: Record<string, Record<string, unknown>> = (result[id] = {});
    for (const [table, key, entry] of config) {
      const { source, chain, privateKey, bundle, ...rest } = entry as Record<string, unknown>;
      (tables[table] ??= {})[key] = rest;
    }
  }
  const reports = Object.entries({ problems, statuses });
  return { ...result, ...Object.fromEntries(reports.filter(([, all]) => Object.keys(all).length)) };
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
  const actual = await render(abridge(new Cluster(readObjects(name)).outcome()), file);
  if (process.env.UPDATE) writeFileSync(file, actual);
  expect(actual).toBe(readFileSync(file, 'utf8'));
});
