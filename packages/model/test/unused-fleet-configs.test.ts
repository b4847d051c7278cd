import * as env from '@holdfast/envtest';
import { checkReport } from '../src/index.ts';
import { surveyOf } from './surveys.ts';

const ref = { kind: 'FleetConfig', name: 'tuned' };
const parametersRef = { ...ref, group: 'holdfast.dev' };
const config = (namespace: string) => env.object('FleetConfig', `${namespace}/tuned`, { spec: {} });
const gateway = env.object('Gateway', 'shop/edge', {
  spec: { gatewayClassName: 'holdfast', listeners: [], infrastructure: { parametersRef } },
});
const ingressClass = env.object('IngressClass', 'a', {
  spec: { parameters: { ...ref, apiGroup: 'holdfast.dev', namespace: 'shop' } },
});
const gatewayClass = env.object('GatewayClass', 'a', { spec: { parametersRef } });

test.each([
  ['nothing', [], ['holdfast', 'shop']],
  ['an IngressClass', [ingressClass], ['holdfast']],
  ["a GatewayClass, in the manager's namespace", [gatewayClass], ['shop']],
  ['a Gateway, in its own namespace', [gateway], ['holdfast']],
])('FleetConfigs get a warning, but for the one named by %s', (_, referrers, unused) => {
  const { problems } = checkReport(surveyOf([config('holdfast'), config('shop'), referrers]));
  expect(problems.filter(({ reason }) => reason === 'FleetConfigUnused')).toMatchObject(
    unused.map((namespace) => ({ severity: 'warning', object: { namespace, name: 'tuned' } })),
  );
});
