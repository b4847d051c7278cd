import * as env from '@holdfast/envtest';
import { ingressCluster, reasonsOf } from '../support/ingress.ts';

test('a default certificate is kept, for an hour, until its successor is issued', () => {
  const naming = (name: string) =>
    env.object('FleetConfig', 'holdfast/shared', {
      spec: { defaultCertificate: { namespace: 'holdfast', name } },
    });
  const parameters = {
    apiGroup: 'holdfast.dev',
    kind: 'FleetConfig',
    scope: 'Namespace',
    namespace: 'holdfast',
    name: 'shared',
  };
  const spec = { controller: 'holdfast.dev/ingress-controller', parameters };
  const ingressClass = env.object('IngressClass', 'holdfast', { spec });
  const old = env.tlsSecret('holdfast/old', env.makeCertificate('shop.test'));
  const cluster = ingressCluster([ingressClass, old, naming('old')]);
  const served = () => cluster.fleet().config.table('settings').get('fleet')?.defaultCertificate;
  cluster.nowMs = 0;
  expect(served()).toBe('holdfast/old');

  cluster.set(naming('new'));
  expect(served()).toBe('holdfast/old');
  expect(reasonsOf(cluster, ingressClass)).toEqual(['SecretNotFound', 'PreviousCertificateInUse']);
  cluster.nowMs = 3_600_000;
  expect(served()).toBeUndefined();
});
