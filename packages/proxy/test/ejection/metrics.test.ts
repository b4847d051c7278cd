import { jest } from '@jest/globals';
import { Registry } from 'prom-client';
import { registerEjectionMetrics } from '../../src/metrics/ejection-metrics.ts';

test('ejections that are hours apart add up, for as long as their Service exists', async () => {
  let now = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => now);
  const source = { kind: 'Service', namespace: 'shop', name: 'web', section: '80' };
  const [registry, services] = [new Registry(), [source]];
  const count = registerEjectionMetrics(
    registry,
    10,
    () => services,
    () => [],
  );
  const anHourLater = async () => {
    now += 3_600_000;
    await registry.metrics();
    const { values } = await registry.getSingleMetric('holdfast_proxy_ejections_total')!.get();
    return values.map(({ value }) => value);
  };
  for (const total of [1, 2, 3]) {
    count(source, 'failing');
    expect(await anHourLater()).toEqual([total]);
  }
  services.pop();
  expect(await anHourLater()).toEqual([]);
});
