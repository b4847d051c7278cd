import type { ObjectView } from '@holdfast/manager/inspection';
import type { Kind, Problem, Reason } from '@holdfast/parser';
import { judgeCondition } from '../src/live/conditions.ts';
import { Liveness } from '../src/live/liveness.ts';

const metadata = { name: 'shop', uid: 'uid', resourceVersion: '1', generation: 1 };

function verdict(kind: Kind, references: number, reasons: Reason[], fleets: string[] = []) {
  const list = kind === 'HTTPRoute' ? 'parentRefs' : 'targetRefs';
  const object = { metadata, spec: { [list]: Array.from({ length: references }, () => ({})) } };
  const problems = reasons.map((reason, position): Problem => ({
    severity: 'error',
    reason,
    field: `spec.${list}[${position}]`,
    message: 'it is wrong',
    fix: 'Mend it.',
  }));
  const placement = { ...metadata, fleets, held: false };
  const view = { nowMs: 0, skewMs: 0, placement, fleets: [], problems };
  return new Liveness(kind, object).judge(view as unknown as ObjectView);
}

const EDGE = ['gateway/default/edge'];

test.each<[string, ...Parameters<typeof verdict>]>([
  ['not applied to 1 of its 2 targets', 'RoutePolicy', 2, ['TargetNotFound'], EDGE],
  ['not applied to 2 of its 3 targets', 'BackendPolicy', 3, ['TargetNotFound', 'Conflicted'], []],
  ['applied only to the rules that name it', 'RoutePolicy', 1, ['TargetNotFound'], EDGE],
  ['not attached to 1 of its 2 parents', 'HTTPRoute', 2, ['NoMatchingParent'], EDGE],
  ['rejected', 'RoutePolicy', 2, ['TargetNotFound', 'TargetNotFound'], []],
  ['rejected', 'RoutePolicy', 1, ['Conflicted'], EDGE],
  ['rejected', 'RoutePolicy', 3, ['TargetNotFound', 'SecretNotFound'], EDGE],
  ['rejected', 'HTTPRoute', 1, ['NoMatchingParent'], EDGE],
])('it fails with "%s" for a %s with %i references and the errors %j', (words, ...given) => {
  expect(verdict(...given)).toEqual({
    state: 'failed',
    message: expect.stringMatching(new RegExp(`^${words}: spec.*it is wrong`)),
  });
});

test.each([
  ['Ingress', { ingressClassName: 'holdfsat' }, 'it names the class holdfsat'],
  ['HTTPRoute', { parentRefs: [{ name: 'edge' }] }, 'it names Gateway team/edge'],
] as const)('an %s of no fleet is told what it names', (kind, spec, words) => {
  const placement = { ...metadata, fleets: [], held: false };
  const view = { nowMs: 0, skewMs: 0, placement, fleets: [], problems: [] };
  const liveness = new Liveness(kind, { metadata: { ...metadata, namespace: 'team' }, spec });
  expect(liveness.judge(view).message).toContain(words);
});

test('several errors stand apart', () => {
  const { message } = verdict('RoutePolicy', 2, ['TargetNotFound', 'TargetNotFound']);
  expect(message).toContain('Mend it. Also, spec.targetRefs[1]');
});

test.each([
  ['accepted for only 1 of its 2 ancestors', 'ancestors', ['True', 'False']],
  ['accepted for only 1 of its 2 parents', 'parents', ['False', 'True']],
  ['rejected', 'ancestors', ['False', 'False']],
])('waiting for a condition fails with "%s"', (words, list, statuses) => {
  const reports = statuses.map((status) => ({
    controllerName: 'ours',
    conditions: [{ type: 'Accepted', status, reason: 'Why' }],
  }));
  const object = { metadata, status: { [list]: reports } };
  expect(judgeCondition(object, { type: 'Accepted', status: 'True' }, 'ours')).toEqual({
    state: 'failed',
    message: `${words}: Accepted is False (Why): `,
  });
});
