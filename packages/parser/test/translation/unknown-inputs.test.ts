import * as env from '@holdfast/envtest';
import type { Kind } from '../../src/index.ts';
import { clusterOf, EDGE, edge, route } from '../gateway/objects.ts';
import { Cluster, refOf } from '../support/cluster.ts';
import {
  certificatesFor,
  FLEET,
  ingressCluster,
  reasonsOf,
  routesOf,
  web,
} from '../support/ingress.ts';

const NEEDED: Kind[] = [
  'BackendPolicy',
  'EndpointSlice',
  'Ingress',
  'IngressClass',
  'RoutePolicy',
  'Service',
];
const shop = env.ingress('shop', { host: 'shop.test', service: 'web' });

describe('an unknown kind', () => {
  test('still holds its fleet back while the translation of its first list is paused', () => {
    const more = Array.from({ length: 50 }, (_, n) =>
      env.ingress(`n${n}`, { host: `n${n}.test`, service: 'web' }),
    );
    const { translator } = ingressCluster(more);
    expect(translator.prepare(undefined, () => true)).toBe(false);
    expect(translator.fleet(FLEET).unknownKinds).not.toEqual([]);
    translator.flush();
    expect(translator.fleet(FLEET)).toMatchObject({
      unknownKinds: [],
      owner: { name: 'holdfast' },
    });
  });

  test.each(NEEDED)('%s holds back an Ingress fleet until it is listed', (kind) => {
    const cluster = ingressCluster([shop], { unknown: [kind] });
    expect(cluster.fleet().unknownKinds).toEqual([kind]);
    expect(cluster.problems(shop)).toEqual([]);
    expect(cluster.list(kind).fleet().unknownKinds).toEqual([]);
    expect(routesOf(cluster)).toMatchObject([{ action: { type: 'forward' } }]);
  });

  test('that Ingress does not need holds nothing back', () => {
    const unknown = new Cluster().kinds.filter((kind) => !NEEDED.includes(kind));
    const cluster = ingressCluster([shop], { unknown });
    expect(cluster.fleet()).toMatchObject({ unknownKinds: [], pending: false });
    expect(routesOf(cluster)).toHaveLength(1);
  });

  test('is no longer named once it is listed, though another still holds the fleet', () => {
    const cluster = clusterOf([edge()]);
    cluster.translator.suspend('HTTPRoute');
    cluster.set(route('GRPCRoute', 'calls')).flush();
    cluster.translator.suspend('GRPCRoute');
    expect(cluster.list('HTTPRoute').fleet(EDGE).unknownKinds).toEqual(['GRPCRoute']);
  });

  test('is not taken for an empty one', () => {
    const cluster = ingressCluster([shop]);
    cluster.flush();
    cluster.translator.suspend('Service');
    expect(cluster.remove(web[0]!).flush()).toEqual([]);
    expect(cluster.problems(shop)).toEqual([]);
    expect(reasonsOf(cluster.list('Service'), shop)).toEqual(['ServiceNotFound']);
  });

  test('is reported as a change of the fleet, and ends only with a flush', () => {
    const { translator } = ingressCluster([], { unknown: ['Ingress'] });
    translator.flush();
    translator.replace('Ingress', []);
    expect(translator.fleet(FLEET).unknownKinds).toEqual(['Ingress']);
    expect([...translator.flush().fleets]).toEqual([[FLEET, []]]);
  });

  test('leaves statuses unjudged', () => {
    const cluster = ingressCluster([shop]);
    cluster.translator.observe(FLEET, { addresses: [{ type: 'IPAddress', value: '192.0.2.1' }] });
    expect(cluster.status(shop)).toBeDefined();
    cluster.translator.suspend('IngressClass');
    expect(cluster.status(shop)).toBeUndefined();
    expect(cluster.list('IngressClass').translator.flush().statuses).toEqual([refOf(shop)]);
  });
});

describe('a Secret', () => {
  const certificate = env.makeCertificate('shop.test');
  const secrets = ['old', 'new'].map((name) => env.tlsSecret(name, certificate));
  const securedBy = (secret: string, path = '/') =>
    env.ingress(
      'shop',
      { host: 'shop.test', path, service: 'web' },
      { tls: { 'shop.test': secret } },
    );

  test('is pending, not missing, until it is fetched', () => {
    const cluster = ingressCluster([secrets, securedBy('old')]);
    cluster.fetching = false;
    expect(cluster.fleet().pending).toBe(true);
    expect(cluster.problems(shop)).toEqual([]);
    cluster.fetching = true;
    expect(cluster.fleet().pending).toBe(false);
  });

  test('that is pending leaves the previous certificate in place, and delays no path', () => {
    const cluster = ingressCluster([secrets, securedBy('old')]);
    cluster.flush();
    cluster.fetching = false;
    cluster.set(securedBy('new', '/moved'));
    expect(certificatesFor(cluster, 'shop.test')).toEqual(['default/old']);
    expect(routesOf(cluster)).toMatchObject([{ matches: [{ path: { value: '/moved' } }] }]);
    cluster.fetching = true;
    expect(certificatesFor(cluster, 'shop.test')).toEqual(['default/new']);
    expect([...cluster.referenced.keys()]).toEqual(['Secret/default/new']);
  });

  test('that is pending concerns only its own fleet', () => {
    const cluster = ingressCluster([env.ingressClass('second'), securedBy('old')]);
    cluster.fetching = false;
    expect([FLEET, 'ingress/second'].map((id) => cluster.fleet(id).pending)).toEqual([true, false]);
  });

  test('is asked for together with the others of its Ingress', () => {
    const { translator } = ingressCluster([
      env.ingress('shop', [], { tls: { a: 'old', b: 'new' } }),
    ]);
    expect(translator.flush().referenced).toEqual(secrets.map(refOf));
  });

  test('is not asked for by an Ingress of another class', () => {
    const foreign = env.ingress('shop', [], { className: 'other', tls: { a: 'old' } });
    expect(ingressCluster([foreign]).translator.flush().referenced).toEqual([]);
  });

  test('is forgotten while nothing refers to it', () => {
    const { translator } = ingressCluster();
    translator.set('Secret', env.tlsSecret('default/old', certificate));
    translator.flush();
    const ingress = securedBy('old');
    translator.set('Ingress', { ...ingress, metadata: { name: 'shop', namespace: 'default' } });
    translator.flush();
    expect(translator.fleet(FLEET).pending).toBe(true);
  });

  test('is never pending once all were given, as from files', () => {
    const cluster = ingressCluster([secrets[0]!, securedBy('old')]).list('Secret');
    cluster.fetching = false;
    expect(certificatesFor(cluster, 'shop.test')).toEqual(['default/old']);
    expect(reasonsOf(cluster.set(securedBy('new')), shop)).toEqual(['SecretNotFound']);
  });
});
