import { readFileSync } from 'node:fs';
import { migrationReport } from '../../src/index.ts';
import { routeSnippet } from '../../src/ingress/nginx/snippets/snippet.ts';
import { Unusable } from '../../src/ingress/nginx/syntax.ts';
import { ANNOTATIONS, SECTIONS } from '../../src/ingress/nginx/table/index.ts';
import { ingressCluster, reasonsOf } from '../support/ingress.ts';
import { annotated, isClosed, waiving } from './objects.ts';
import { PAGE, PAGE_PATH } from './page.ts';

test('the docs page is what `make annotations-page` makes, and has every row', () => {
  expect(readFileSync(PAGE_PATH, 'utf8')).toBe(PAGE);
  const listed = Object.values(SECTIONS).flatMap((rows) => Object.keys(rows));
  expect(listed.sort()).toEqual(Object.keys(ANNOTATIONS).sort());
});

/** Switches on what some protections are a part of. */
const NEEDED = {
  'auth-url': { 'auth-url': 'http://web.default.svc.cluster.local/' },
  canary: { canary: 'true' },
  'canary-by-header': { canary: 'true', 'canary-by-header': 'x-canary' },
};

test.each(Object.entries(ANNOTATIONS))(
  'an unusable %s is reported, and closes if it protects',
  (key, row) => {
    const needed = row.protects ? NEEDED[row.needs] : undefined;
    const ingress = annotated('shop', { ...needed, [key]: '\x01;' });
    const cluster = ingressCluster([ingress]);
    if (needed)
      expect(isClosed(ingressCluster([annotated('shop', { [key]: '\x01;' })]))).toBe(false);
    // A canary has no routes of its own to close: it is left out.
    expect(isClosed(cluster)).toBe(Boolean(row.protects) && !needed?.canary);
    expect(cluster.problems(ingress)).toContainEqual(
      expect.objectContaining({
        severity: row.protects ? 'error' : 'warning',
        field: `metadata.annotations[nginx.ingress.kubernetes.io/${key}]`,
      }),
    );
  },
);

test.each([
  ['proxy-connect-timeout', '75', ''],
  ['proxy-connect-timeout', '76', 'a connection is given up after 75 s'],
  ['proxy-next-upstream-tries', '4', ''],
  ['proxy-next-upstream-tries', '5', 'at most 4 attempts are made'],
  ['proxy-next-upstream-tries', '0', 'at most 6 attempts are made'],
  ['proxy-next-upstream', 'http_403', 'the status 403 is not retried'],
])('%s: %s is reported if proxies do less than it asks', (key, value, detail) => {
  const { findings } = migrationReport(annotated('shop', { [key]: value }));
  expect(findings).toMatchObject([{ key, detail }]);
});

test('a key that ingress-nginx never read only warns', () => {
  const ingress = annotated('shop', { 'secure-backends': 'true', constructor: 'x' });
  const cluster = ingressCluster([ingress]);
  expect(isClosed(cluster)).toBe(false);
  expect(reasonsOf(cluster, ingress)).toEqual(['UnknownAnnotation', 'UnknownAnnotation']);
});

test('the migration report gives each key a verdict, and the Ingress the worst', () => {
  const same = { 'proxy-body-size': '8M' };
  const differs = { ...same, 'load-balance': 'ewma' };
  const ingress = annotated('shop', { ...differs, 'auth-type': 'digest' });
  expect(migrationReport(annotated('shop', {}))).toEqual({ verdict: 'same', findings: [] });
  expect(migrationReport(annotated('shop', same)).verdict).toBe('same');
  expect(migrationReport(annotated('shop', differs)).verdict).toBe('differs');
  expect(migrationReport(ingress)).toEqual({
    verdict: 'closed',
    findings: [
      { key: 'auth-type', verdict: 'closed', detail: '"digest" cannot be used' },
      { key: 'load-balance', verdict: 'differs', detail: expect.stringContaining('take turns') },
      { key: 'proxy-body-size', verdict: 'same', detail: '' },
    ],
  });
  expect(migrationReport(ingress, waiving('default/shop/auth-type')).verdict).toBe('differs');
});

describe('a snippet', () => {
  const parsed = (text: string) => {
    try {
      const read = routeSnippet.parse(text);
      return read?.notes.length === 0 ? read.edits : undefined;
    } catch (error) {
      if (error instanceof Unusable) return undefined;
      throw error;
    }
  };

  test('is split as nginx splits it', () => {
    expect(
      parsed(`# deny all;
        more_set_headers "X-A: a; b" 'X-B: "#$req_id"';
        add_header X-C a#b always; proxy_set_header Upgrade $http_upgrade;
        proxy_set_header X-D \${host}x;more_clear_headers Server;`),
    ).toMatchObject([
      { action: 'response', name: 'x-a', value: ['a; b'] },
      {
        action: 'response',
        name: 'x-b',
        value: ['"#', { from: 'header', name: 'x-request-id' }, '"'],
      },
      { action: 'add', name: 'x-c', value: ['a#b'] },
      { action: 'request', name: 'x-d', value: [{ from: 'host' }, 'x'] },
      { action: 'response', name: 'server', value: [] },
    ]);
  });

  test.each([
    'add_header X-A a#; include acl.conf;',
    'add_header X-A a; # x\ninclude acl.conf;',
    'add_header X-A "a"deny all;',
    'if ($x) { more_set_headers "X-A: a"; }',
    'more_set_headers -s 404 "X-A: a";',
    'more_clear_headers X-*;',
    'more_set_headers "X-A: a\\r\\nX-B: b";',
    'proxy_set_header Content-Length 0;',
    'proxy_set_header X-A $upstream_addr;',
    'add_header X-A a',
    `add_header X-A ${'a'.repeat(20_000)};`,
  ])('is not taken as it stands: %#', (text) => {
    expect(parsed(text)).toBeUndefined();
  });
});
