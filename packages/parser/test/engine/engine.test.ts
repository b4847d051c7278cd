import fc from 'fast-check';
import { Engine, type Collection } from '../../src/engine/engine.ts';
import { derive, index, memo, type Reader } from '../../src/engine/index.ts';
import { input } from '../../src/engine/input.ts';
import { Hold } from '../../src/engine/table.ts';
import { resource } from '../../src/translation/index.ts';
import { OPTIONS } from '../support/cluster.ts';

const questions = input<string>();
const numbers = input<number>();
const names = resource('Service', ({ metadata }) => metadata.name);

function start<T>(collection: Collection<T>) {
  const engine = new Engine(OPTIONS);
  const settle = () => {
    const before = engine.evaluations;
    engine.beginRound();
    const table = engine.settled(collection);
    const values = Object.fromEntries([...table.keys()].map((key) => [key, table.peek(key)]));
    return { table, values, errors: engine.finish(), runs: engine.evaluations - before };
  };
  const [ask, put] = [engine.table(questions), engine.table(numbers)];
  return { engine, settle, ask: ask.put.bind(ask), put: put.put.bind(put) };
}

test('only the readers of a changed key run again, also if it was missing', () => {
  const { settle, ask, put } = start(derive(questions, (key, read) => read.get(numbers, key) ?? 0));
  ask('first', 'a');
  ask('second', 'b');
  settle();
  put('a', 1);
  expect(settle()).toMatchObject({ values: { first: 1, second: 0 }, runs: 1 });
});

test('what is no longer read no longer causes work', () => {
  const { settle, ask, put } = start(derive(questions, (key, read) => read.get(numbers, key)));
  ask('q', 'a');
  settle();
  ask('q', 'b');
  settle();
  put('a', 1);
  expect(settle().runs).toBe(0);
});

test('an unchanged output stops the ripple', () => {
  const parity = derive(numbers, (number) => ({ odd: number % 2 === 1 }));
  const { settle, put } = start(derive(parity, ({ odd }) => String(odd)));
  put('a', 1);
  expect(settle().runs).toBe(2);
  put('a', 3);
  expect(settle()).toMatchObject({ values: { a: 'true' }, runs: 1 });
});

test('a function never sees one of its inputs ahead of another', () => {
  const doubled = derive(numbers, (number) => number * 2);
  const seen: unknown[] = [];
  const { settle, put } = start(
    derive(numbers, (n, read) => seen.push([n, read.get(doubled, 'a')])),
  );
  for (const number of [1, 2]) {
    put('a', number);
    settle();
  }
  expect(seen).toEqual([
    [1, 2],
    [2, 4],
  ]);
});

test('a memo runs once for all its callers, and is freed with the last of them', () => {
  const square = memo(String, (read, key: string) => (read.get(numbers, key) ?? 0) ** 2);
  const { engine, settle, ask, put } = start(derive(questions, (key, read) => square(read, key)));
  const callers = Array.from({ length: 20 }, (_, position) => `q${position}`);
  put('a', 3);
  for (const caller of callers) ask(caller, 'a');
  expect(settle().runs).toBe(21);
  put('a', -3);
  expect(settle().runs).toBe(1);
  for (const caller of callers) ask(caller, undefined);
  settle();
  expect(engine.table(numbers).watchers.has('a')).toBe(false);
});

test('an index lists, counts and finds the first as a scan would', () => {
  const byParity = index(numbers, (number) => [String(number % 2), 'all', 'all'], String);
  const readers = { list: 0, first: 0, count: 0 };
  const answers = derive(questions, (question, read) => {
    const [method, key] = question.split(' ') as [keyof typeof readers, string];
    return read[method](byParity, key) ?? null;
  });
  const edit = fc.tuple(
    fc.constantFrom('a', 'b', 'c', 'd', 'e'),
    fc.option(fc.nat(9), { nil: undefined }),
  );
  const property = fc.property(fc.array(edit, { size: 'medium' }), (edits) => {
    const { settle, ask, put } = start(answers);
    const model = new Map<string, number | undefined>();
    for (const method of Object.keys(readers)) ask(method, `${method} 1`);
    ask('all', 'count all');
    for (const [key, number] of edits) {
      put(key, number);
      model.set(key, number);
      const all = [...model.values()].filter((value) => value !== undefined);
      const list = all.filter((value) => value % 2 === 1).sort();
      expect(settle().values).toEqual({
        list,
        first: list[0] ?? null,
        count: list.length,
        all: all.length,
      });
    }
  });
  fc.assert(property, { seed: 1 });
});

describe('a read of an unknown kind', () => {
  test('keeps the previous output, even if the function catches the hold', () => {
    const careless = derive(questions, (key, read) => {
      try {
        return read.get(names, key);
      } catch {
        return 'guessed';
      }
    });
    const { engine, settle, ask } = start(careless);
    engine.table(names).replace([{ metadata: { name: 'web' } }]);
    ask('q', 'web');
    settle();
    engine.table(names).suspend();
    const { values, table } = settle();
    expect(values).toEqual({ q: 'web' });
    expect(table.fault('q')).toBeInstanceOf(Hold);
  });

  test('holds those who search an index that it may have left incomplete', () => {
    const found = derive(numbers, (_number, read) => read.get(names, 'web'));
    const all = index(found, () => ['all']);
    const { engine, settle, ask, put } = start(
      derive(questions, (key, read) => read.count(all, key)),
    );
    put('a', 1);
    ask('q', 'all');
    expect(settle().values).toEqual({ q: undefined });
    engine.table(names).replace([{ metadata: { name: 'web' } }]);
    expect(settle().values).toEqual({ q: 1 });
  });
});

test('a reader that outlives its function refuses to read', () => {
  let kept: Reader | undefined;
  const { settle, put } = start(derive(numbers, (_number, read) => void (kept = read)));
  put('a', 1);
  settle();
  expect(() => kept!.get(numbers, 'a')).toThrow('after its function returned');
});

test('a collection that reads itself is an error, not a hang', () => {
  const circular: Collection<number> = derive(numbers, (_number, read) => read.get(circular, 'a'));
  const { settle, put } = start(circular);
  put('a', 1);
  expect(settle().errors).toMatchObject([{ cause: { message: 'a collection depends on itself' } }]);
});
