import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { createLogger, describeError } from '../src/index.ts';

async function logged(format, isTTY: boolean, fields: object) {
  const stream = Object.assign(new PassThrough({ encoding: 'utf8' }), { isTTY });
  const logger = createLogger({ level: 'info', format, stream });
  logger.debug('too quiet to be written');
  logger.warn('cannot push', fields);
  const [line] = await once(stream, 'data');
  return line;
}

const failure = new Error('pushing failed', { cause: new Error('connection reset') });

test('a line is JSON off a terminal, with an error and its causes as one string', async () => {
  expect(JSON.parse(await logged('auto', false, { error: failure }))).toEqual({
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    level: 'warn',
    message: 'cannot push',
    error: 'pushing failed: connection reset',
  });
});

test('a line is text on a terminal', async () => {
  expect(await logged('auto', true, { attempt: 2 })).toMatch(
    /^[\d:.]+ WARN {2}cannot push attempt=2\n$/,
  );
});

test.each(['json', 'text'])(
  'a private key quoted by an error stays out of %s logs',
  async (format) => {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const pem = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
    const line = await logged(format, false, { error: new Error(`bad ${pem}`), host: 'shop.test' });
    expect(line).not.toContain(pem.split('\n')[1]);
    expect(line).toContain('shop.test');
  },
);

test('a cause that its error already quotes is not repeated', () => {
  expect(describeError(new Error('get pods: reset', { cause: new Error('reset') }))).toBe(
    'get pods: reset',
  );
});
