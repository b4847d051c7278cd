import { FEATURE_NAMES, ProxyConfig, readEntry } from '@holdfast/config';
import { neededEntries } from '../src/inspection/needed-entries.ts';
import { Forms } from '../src/publishing/forms.ts';
import { complaintsAbout } from '../src/reporting/complaints.ts';

const route = (name, fields) => ({
  source: { kind: 'Ingress', namespace: 'default', name, section: 'rules[0]' },
  hosts: [{ table: 'main', pattern: '**' }],
  matches: [{ path: { type: 'prefix', value: '/' } }],
  rank: name,
  action: { type: 'forward', shares: [{ weight: 1, backend: 'web' }] },
  ...fields,
});
const allow = (range) => ({ access: { allow: [range] } });
const without = (...names) => FEATURE_NAMES.filter((name) => !names.includes(name));

function fleet(...changes) {
  const config = new ProxyConfig(changes);
  const forms = new Forms(() => config);
  const follow = (features?) => {
    const follower = { told: [], formChanged: ({ changes }) => follower.told.push(...changes) };
    return { follower, form: forms.follow(follower, features) };
  };
  const edit = (...changes) => forms.fleetChanged(config.apply(changes), { replaced: new Map() });
  return { config, forms, follow, edit };
}

test('proxies with the same features share one form, which goes with the last of them', () => {
  const { config, forms, follow } = fleet();
  expect(follow([...FEATURE_NAMES, 'newer']).form.update()).toBe(config);
  const [first, second] = [follow(), follow()];
  expect(second.form).toBe(first.form);
  forms.leave(first.follower);
  forms.follow(second.follower, FEATURE_NAMES);
  expect(follow().form).not.toBe(first.form);
});

test('edits that no 0.1 proxy has asked for yet are inlined once, together', () => {
  const { follow, edit } = fleet(
    ['policies', 'p', allow('10.0.0.0/8')],
    ['routes', 'a', route('a', { uses: ['p'] })],
    ['routes', 'b', route('b', {})],
  );
  const { form, follower } = follow();
  form.update();
  follower.told = [];
  edit(['policies', 'p', allow('10.1.0.0/16')]);
  edit(['policies', 'p', allow('10.2.0.0/16')]);
  expect(form.hash).toBeUndefined();
  expect(form.update().hash).toBe(form.hash);
  expect(follower.told).toEqual([['routes', 'a', route('a', { policies: allow('10.2.0.0/16') })]]);
});

test('two allow-lists close their route on 0.1 alone', () => {
  const { follow } = fleet(
    ['policies', 'p', allow('10.0.0.0/8')],
    ['policies', 'q', allow('10.1.0.0/16')],
    ['routes', 'a', route('a', { uses: ['p', 'q'] })],
  );
  const { form } = follow();
  expect(form.update().table('routes').get('a').action).toEqual({ type: 'respond', status: 503 });
  expect(form.shortfall.closed).toMatchObject([{ table: 'routes', key: 'a' }]);
});

test('0.1 is sent no udp entry, and no listener that has its own PROXY setting', () => {
  const tcp = { protocol: 'tcp', streams: [] };
  const { follow, edit } = fleet(
    ['backends', 'dns', { protocol: 'udp', endpoints: [] }],
    ['listeners', 'udp/53', { protocol: 'udp', streams: [{ weight: 1, backend: 'dns' }] }],
    ['listeners', '22/**', { ...tcp, proxyProtocol: false }],
    ['listeners', '53/**', tcp],
  );
  const { form } = follow();
  expect(form.update().snapshot()).toEqual([['listeners', '53/**', tcp]]);
  expect(form.shortfall.closed.map(({ key }) => key).sort()).toEqual(['22/**', 'dns', 'udp/53']);
  edit(['listeners', '22/**', tcp]);
  expect(form.update().table('listeners').get('22/**')).toEqual(tcp);
});

test('a missing feature is found in a route, in a share and in a backend', () => {
  const shares = [{ weight: 1, changes: { rewrite: { host: 'a.test' } } }];
  const { follow, edit } = fleet(
    ['backends', 'web', { tls: { verify: { by: 'system' } } }],
    ['routes', 'own', route('a', { policies: { hsts: 'x', idleTimeout: 1 } })],
    ['routes', 'share', route('a', { action: { type: 'forward', shares } })],
  );
  const { form } = follow(without('backends.tls', 'policies.rewrite', 'policies.idleTimeout'));
  const sent = form.update().snapshot();
  expect(sent).toEqual([
    ['routes', 'own', route('a', { policies: { hsts: 'x' } })],
    ['routes', 'share', route('a', { action: { type: 'respond', status: 503 } })],
  ]);
  expect(sent.map((change) => readEntry(change).refusal)).toEqual([undefined, undefined]);
  expect(form.shortfall).toMatchObject({
    closed: [{ key: 'web' }, { key: 'share' }],
    omitted: [{ key: 'own' }],
  });
  edit(...['backends/web', 'routes/own', 'routes/share'].map((id) => [...id.split('/'), null]));
  form.update();
  expect(form.shortfall).toEqual({ closed: [], omitted: [] });
});

test.each([
  ['policies', 'p', ['a', 'b']],
  ['secrets', 's', ['a', 'b']],
  ['hostLists', 'h', ['c']],
  ['policies', 'unused', [undefined]],
])('a refusal of %s/%s is told once to each of %j', (table, key, names) => {
  const { config } = fleet(
    ['policies', 'p', { access: { basicAuth: { realm: 'r', secret: 's' } } }],
    ['routes', 'a/0', route('a', { uses: ['p'] })],
    ['routes', 'a/1', route('a', { uses: ['p'] })],
    ['routes', 'b', route('b', { uses: ['p'] })],
    ['routes', 'c', route('c', { hostList: 'h' })],
  );
  const complaints = complaintsAbout(config, [{ table, key, reason: 'no' }]);
  expect(complaints.map(({ source }) => source?.name)).toEqual(names);
});

test('an object needs its shared entries, and what those lead to', () => {
  const access = { basicAuth: { realm: 'r', secret: 's' }, forwardAuth: { backend: 'sso' } };
  const source = { kind: 'Gateway', namespace: 'default', name: 'edge' };
  const { config } = fleet(
    ['listeners', '80/**', { source, port: 80, hostname: '**', protocol: 'http', table: 'main' }],
    ['hostLists', 'h', { hosts: [{ table: 'main', pattern: 'a.test' }] }],
    ['policies', 'p', { access }],
    ['policies', 'other', {}],
    ['routes', 'a', route('a', { hosts: [], hostList: 'h', uses: ['p'] })],
  );
  const needed = neededEntries(config, { kind: 'Ingress', namespace: 'default', name: 'a' });
  expect([...needed].sort().join(' ')).toBe(
    'backends/sso backends/web hostLists/h listeners/80/** policies/p routes/a secrets/s',
  );
});
