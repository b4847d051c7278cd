import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { scratchDirectory, useCleanUp } from '@holdfast/envtest';
import { jest } from '@jest/globals';
import { LastKnown } from '../../src/haproxy/logins/last-known.ts';

useCleanUp();

test('the first token with a new key finds it, though the last fetch has failed', async () => {
  let now = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => now);
  let published: string | undefined = 'old keys';
  const fetch = async () => {
    await setImmediate();
    return published ?? Promise.reject(new Error('down'));
  };
  const keys = new LastKnown(join(scratchDirectory('keys'), 'keys'), fetch, () => undefined);
  expect(await keys.newest()).toBe('old keys');
  published = undefined;
  now += 3_600_000;
  expect(await keys.get()).toBe('old keys');
  published = 'new keys';
  now += 3_600_000;
  expect([await keys.get(), await keys.newest()]).toEqual(['old keys', 'new keys']);
});
