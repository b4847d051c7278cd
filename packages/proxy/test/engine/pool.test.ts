import { Pool } from '../../src/haproxy/live/pool.ts';
import { Slot } from '../../src/haproxy/live/slot.ts';

test('a namespace that has given its slots back does not pay when another drains the pool', () => {
  const pool = new Pool();
  for (let index = 0; index < 100; index++) pool.free.add(new Slot('plain', index));
  for (let round = 0; round < 200; round++) pool.giveBack(pool.take('gone')!, 'gone');
  while (pool.take('growing'));
  expect(pool.busiest).toBe('growing');
});
