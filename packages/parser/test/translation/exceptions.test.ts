import { object } from '@holdfast/envtest';
import { IncrementalTranslator } from '../../src/translation/incremental-translator.ts';
import { resource, translator } from '../../src/translation/index.ts';
import { OPTIONS, refOf } from '../support/cluster.ts';

const pages = resource('Ingress', ({ metadata: { name, labels } }) => {
  if (labels?.fault === 'reading') throw new Error('unreadable');
  return { name, fault: labels?.fault };
});

const pageRoutes = translator(pages, ({ name, fault }, out) => {
  if (fault === 'early') throw new Error('too early');
  out.fleet('pages').set('routes', name, {
    source: { kind: 'Ingress', namespace: 'default', name },
    hosts: [{ table: 'all', pattern: '**' }],
    matches: [{ path: { type: 'prefix', value: `/${name}` } }],
    rank: name,
    action: { type: 'respond', status: 200 },
  });
  if (fault === 'late') throw new Error('too late');
});

const page = (name: string, fault = '') =>
  object('Ingress', `default/${name}`, { metadata: { labels: { fault } } });

function start(...objects: ReturnType<typeof page>[]) {
  const parser = new IncrementalTranslator(OPTIONS, [
    { resources: [pages], translators: [pageRoutes] },
  ]);
  parser.replace('Ingress', objects);
  const actions = () =>
    Object.fromEntries(
      [...parser.fleet('pages').config.table('routes')].map(([key, { action }]) => [key, action]),
    );
  return { parser, actions, first: parser.flush() };
}

test('an exception on a cold start closes that object alone, and is reported', () => {
  const { parser, actions, first } = start(page('bad', 'late'), page('good'));
  expect(actions()).toMatchObject({ bad: { status: 503 }, good: { status: 200 } });
  expect(first.errors).toMatchObject([{ cause: { message: 'too late' } }]);
  expect(first.problems).toEqual([refOf(page('bad'))]);
  expect(parser.problems(refOf(page('bad')))).toMatchObject([{ reason: 'TranslationFailed' }]);
  expect(parser.fleet('pages')).toMatchObject({ unknownKinds: [], pending: false });
});

test('an exception closes the routes that the object had, until it is put right', () => {
  const { parser, actions } = start(page('admin'));
  parser.set('Ingress', page('admin', 'early'));
  parser.flush();
  expect(actions()).toMatchObject({ admin: { status: 503 } });
  parser.set('Ingress', page('admin'));
  expect(parser.flush().errors).toEqual([]);
  expect(actions()).toMatchObject({ admin: { status: 200 } });
  expect(parser.objectsWithProblems()).toEqual([]);
});

test('an object that cannot even be stored does not spoil its list', () => {
  const { parser, actions, first } = start(page('bad', 'reading'), page('good'));
  expect(Object.keys(actions())).toEqual(['good']);
  expect(first.problems).toEqual([refOf(page('bad'))]);
  parser.replace('Ingress', [page('good')]);
  expect(parser.flush().problems).toEqual([refOf(page('bad'))]);
  expect(parser.objectsWithProblems()).toEqual([]);
});
