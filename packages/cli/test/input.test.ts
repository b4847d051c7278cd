import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { useCleanUp } from '@holdfast/envtest';
import { parseAllDocuments, stringify } from 'yaml';
import { MAX_DOCUMENT_LENGTH } from '../src/input/documents.ts';
import { MAX_INPUT_BYTES } from '../src/input/files.ts';
import { readManifests } from '../src/input/manifests.ts';
import { folderWith } from './command.ts';
import { SHOP } from './shop.ts';

useCleanUp();

const readPaths = (...paths: string[]) =>
  readManifests(paths, 'default', new AbortController().signal);
const read = (content: string | Buffer) =>
  readPaths(join(folderWith({ 'in.yaml': content }), 'in.yaml'));
const objectsOf = ({ byRef }: Awaited<ReturnType<typeof read>>) =>
  [...byRef.values()].map(({ object }) => object);

const [service, ingress] = parseAllDocuments(SHOP).map((document) => document.toJS());
const list = { apiVersion: 'v1', kind: 'List', items: [service, ingress] };
const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const windows = SHOP.replaceAll('\n', '\r\n');
const { kind, apiVersion, ...untyped } = ingress;

describe('gives the same objects as a clean file', () => {
  test.each<[string, string | Buffer]>([
    ['CRLF', windows],
    ['a BOM', `\uFEFF${SHOP}`],
    ['files with BOMs joined by cat', `\uFEFF${SHOP.replace('---', '\uFEFF---')}`],
    ['UTF-16 from PowerShell', utf16(`\uFEFF${windows}`)],
    ['big-endian UTF-16', utf16(`\uFEFF${SHOP}`).swap16()],
    ['UTF-16 with no BOM', utf16(SHOP)],
    ['a List in YAML', stringify(list)],
    ['a List in JSON, indented with tabs', JSON.stringify(list, null, '\t')],
    ['a JSON array', JSON.stringify(list.items)],
    ['JSON objects in a row', list.items.map((item) => JSON.stringify(item, null, 2)).join('\n')],
    ['a JSON object a line', list.items.map((item) => JSON.stringify(item)).join('\n')],
    [
      "the API server's typed list",
      `${stringify(service)}---\n${stringify({ apiVersion, kind: `${kind}List`, items: [untyped] })}`,
    ],
    [
      "helm template's comments and empty documents",
      `---\n# Source: a.yaml\n---\n\n${SHOP}--- # the end\n...\n`,
    ],
    ['a directive', `%YAML 1.1\n---\n${SHOP}`],
    ['no namespace', SHOP.replaceAll('  namespace: default\n', '')],
    [
      'empty fields',
      SHOP.replace('  rules:', '  tls:\n  rules:').replace(
        'spec:',
        '  creationTimestamp: null\nspec:',
      ),
    ],
    [
      'anchors and merges',
      SHOP.replace(
        'name: shop\n  namespace: default\n  ann',
        '<<: {name: &app shop, namespace: default}\n  ann',
      ).replace('    name: shop', '    name: *app'),
    ],
    [
      'unrelated kinds, and namesakes from other groups',
      `${SHOP}---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}}\n---\n{apiVersion: networking.istio.io/v1, kind: Gateway, spec: {servers: 1}}\n---\nreplicas: 3\n`,
    ],
  ])('%s', async (_, content) => {
    const manifests = await read(content);
    expect(manifests.findings).toEqual([]);
    const withDefaults = {
      ...service,
      spec: { ports: [{ name: 'http', port: 80, protocol: 'TCP' }] },
    };
    expect(objectsOf(manifests)).toEqual([withDefaults, ingress]);
  });
});

test('a folder is read to any depth, each file once, without its hidden or other files', async () => {
  const folder = folderWith({
    'a/b/shop.YML': SHOP,
    '.git/x.yaml': '{',
    'README.md': '{',
    'values.yaml': 'a: 1',
  });
  symlinkSync(folder, join(folder, 'a/loop'));
  const manifests = await readPaths(folder, join(folder, 'a/b/shop.YML'));
  expect(objectsOf(manifests)).toHaveLength(2);
  expect(manifests.findings).toEqual([]);
});

test.each([
  [
    'a misspelt field',
    'pathType',
    'pathtype',
    25,
    'spec.rules[0].http.paths[0].pathtype',
    'Did you mean pathType?',
  ],
  [
    'a missing field',
    '            pathType: Prefix\n',
    '',
    24,
    'spec.rules[0].http.paths[0].pathType',
    'Prefix',
  ],
  ['a quoted number', 'port: 80', 'port: "80"', 9, 'spec.ports[0].port', 'Remove the quotes.'],
  ['a bare yes', 'café', 'yes', 17, 'metadata.annotations[example.com/owner]', 'Put it in quotes.'],
  ['a mapping for a list', '    - name: http', '      name: http', 7, 'spec.ports', '"- "'],
  ['a misspelt kind', 'kind: Ingress', 'kind: ingres', 12, 'kind', 'Did you mean Ingress?'],
  [
    'a retired version',
    'networking.k8s.io/v1',
    'extensions/v1beta1',
    11,
    'apiVersion',
    'networking.k8s.io/v1',
  ],
  ['a name in capitals', 'name: shop', 'name: Shop', 4, 'metadata.name', 'lower-case'],
  ['a repeated key', 'port: 80', 'port: 81\n      port: 80', 10, '', 'Remove one'],
  ['a repeated object', '---', `---\n${SHOP.split('---')[0]}---`, 14, 'metadata.name', 'Rename'],
])('%s is reported with its line, field and fix', async (_, from, to, line, field, fix) => {
  for (const encode of [String, (text: string) => utf16(text.replaceAll('\n', '\r\n'))]) {
    const { findings } = await read(encode(SHOP.replace(from, to)));
    expect(findings).toMatchObject([
      { file: expect.stringMatching(/in\.yaml$/), line, field, fix: expect.stringContaining(fix) },
    ]);
  }
});

test("a field of a List's item has its own line", async () => {
  const text = JSON.stringify(list, null, 2).replace('"pathType"', '"type"');
  const line = text.split('\n').findIndex((one) => one.includes('"type"')) + 1;
  expect((await read(text)).findings[0]).toMatchObject({ line, reason: 'UnknownField' });
});

const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`);

test.each<[string, string | Buffer, RegExp]>([
  ['bad indentation', SHOP.replace('      http:', '     http:'), /in\.yaml:22: /],
  ['a tab', SHOP.replace('  rules:', '\trules:'), /in\.yaml:20: .*indent with spaces/],
  ['a template', SHOP.replace('café', '{{ .Values.owner }}'), /in\.yaml:17: .*helm template/],
  ['an unknown alias', SHOP.replace('café', '*owner'), /in\.yaml:17: .*alias/],
  [
    'an object with no kind',
    SHOP.replace('kind: Ingress\n', ''),
    /in\.yaml:11: this object has no kind/,
  ],
  ['Latin-1', Buffer.from(SHOP, 'latin1'), /in\.yaml:17: .*save the file as UTF-8/],
  ['an empty file', '', /no Kubernetes object/],
  ['an alias bomb', ['a0: &a0 x', ...bomb].join('\n'), /in\.yaml:2: aliases expand to more than/],
  ['a value that holds itself', 'a: &a [*a]', /in\.yaml:1: .*alias/],
  ['deep nesting', '['.repeat(100_000), /in\.yaml:1: .*nesting/i],
])('%s is refused as unreadable', async (_, content, message) => {
  await expect(read(content)).rejects.toMatchObject({
    code: 2,
    message: expect.stringMatching(message),
  });
});

test('input past a limit of size is refused', async () => {
  await expect(read(`#${' '.repeat(MAX_DOCUMENT_LENGTH)}`)).rejects.toThrow('larger than 64 MiB');
  const file = join(folderWith({ 'big.yaml': '' }), 'big.yaml');
  truncateSync(file, MAX_INPUT_BYTES + 1);
  await expect(readPaths(file)).rejects.toThrow('larger than 256 MiB');
});

test("no complaint about a Secret quotes the Secret's data", async () => {
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  key: hunter2!';
  const { findings } = await read(secret);
  const { message } = (await read(`${secret}\n broken`).catch((error: unknown) => error)) as Error;
  expect([findings[0]?.message, message]).toEqual([
    'this is not base64',
    expect.stringContaining('in.yaml:6'),
  ]);
  expect(JSON.stringify([findings, message])).not.toContain('hunter2');
});

test.each(['*hunter2', '!hunter2', '!hunter2!x', '!hunter2%', '!hunter2 {}'])(
  'the unquoted password %s is not quoted back',
  async (value) => {
    const secret = `apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  key: ${value}\n`;
    const { message } = (await read(secret).catch((error: unknown) => error)) as Error;
    expect(message).toMatch(/in.yaml:5.*quote a value/);
    expect(message).not.toContain('hunter2');
  },
);
