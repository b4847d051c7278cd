import { Zones } from '../src/provisioning/zones.ts';
import { manualTime } from './manual-time.ts';

test('a node that cannot be read is given up once no proxy has run on it for an hour', async () => {
  const { context, pass } = manualTime();
  const asked: string[] = [];
  const get = (_, { name }) => {
    asked.push(name);
    return Promise.reject(new Error('forbidden'));
  };
  const zones = new Zones({ ...context, client: { get } }, () => undefined);
  void zones.run(new AbortController().signal);
  const passMinutes = async (minutes: number) => {
    for (let minute = 0; minute < minutes; minute++) await pass(60_000);
    return new Set(asked.splice(0));
  };

  zones.of('gone');
  expect(await passMinutes(61)).toEqual(new Set(['gone']));
  zones.of('new');
  await passMinutes(2);
  expect(await passMinutes(10)).toEqual(new Set(['new']));
});
