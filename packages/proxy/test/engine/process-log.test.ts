import { appendFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import { ProcessLog } from '../../src/haproxy/process/process-log.ts';

env.useCleanUp();

async function forwarded(messages: string[], bytesBefore = 0) {
  const path = join(env.scratchDirectory('log'), 'haproxy.log');
  writeFileSync(path, '');
  truncateSync(path, bytesBefore);
  appendFileSync(path, '\n' + messages.map((text) => `[ALERT]    (7) : ${text}\n`).join(''));
  const lines: object[] = [];
  const logger = { warn: (_: string, fields: object) => lines.push(fields) };
  await new ProcessLog(path, logger as never).forward();
  return lines;
}

test('a message that every request causes is logged once, with its count', async () => {
  expect(await forwarded([...Array(5000).fill('out of budget'), 'other'])).toEqual([
    { text: 'out of budget', times: 5000 },
    { text: 'other' },
  ]);
});

test('of many different messages, 20 are logged and the rest are counted', async () => {
  const lines = await forwarded(Array.from({ length: 5000 }, (_, n) => `message ${n}`));
  expect([lines.length, lines.at(-1)]).toEqual([21, { leftOut: 4980 }]);
});

test('a file that is too large to read whole gives its last messages', async () => {
  expect(await forwarded(['last'], 2 ** 30)).toEqual([{ text: 'last' }]);
});

test('a client that leaves while Lua waits for it is not worth a warning', async () => {
  expect(await forwarded(["Lua function 'finish': yield not allowed."])).toEqual([]);
});
