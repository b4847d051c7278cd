import { Turns } from '../src/index.ts';

function queueOf(...items: string[]) {
  const turns = new Turns<string>();
  for (const item of items) turns.push(item.charAt(0), item);
  return turns;
}

const drain = (turns: Turns<string>) => Array.from({ length: turns.size }, () => turns.take());

test('keys are served in turn, and the items of a key in order, each once', () => {
  const turns = queueOf('a1', 'a2', 'a3', 'a1', 'b1', 'c1', 'b2');
  expect(turns.sizeOf('a')).toBe(3);
  expect(drain(turns)).toEqual(['a1', 'b1', 'c1', 'a2', 'b2', 'a3']);
  expect(turns.take()).toBeUndefined();
});

test('a removed item is not served', () => {
  const turns = queueOf('a1', 'a2', 'b1');
  expect([turns.remove('a', 'a1'), turns.remove('b', 'b1'), turns.remove('b', 'b1')]).toEqual([
    true,
    true,
    false,
  ]);
  expect(drain(turns)).toEqual(['a2']);
});

test('a key that may not be served keeps its place', () => {
  const turns = queueOf('a1', 'b1', 'b2');
  expect(turns.take((key) => key !== 'a')).toBe('b1');
  expect(turns.take(() => false)).toBeUndefined();
  expect(drain(turns)).toEqual(['a1', 'b2']);
});
