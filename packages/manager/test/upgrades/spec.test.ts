import { Plans } from '../../src/upgrades/plans.ts';
import { readSpec } from '../../src/upgrades/spec.ts';

test.each([
  [{ window: { days: ['sat', 'caturday'] } }, 'spec.window.days[1]: "caturday" is not a day'],
  [{ window: { days: ['s'] } }, 'spec.window.days[0]: "s" is not a day'],
  [{ window: { days: [] } }, 'spec.window.days: '],
  [{ window: { startTime: '25:00' } }, 'spec.window.startTime: "25:00" is not a time'],
  [{ window: { timeZone: 'Mars/Olympus' } }, 'spec.window.timeZone: "Mars/Olympus" is not'],
  [{ postCompleteDelay: '0s' }, 'spec.postCompleteDelay: "0s" is not a duration'],
  [{ postCompleteDelay: '-1m' }, 'spec.postCompleteDelay: "-1m" is not a duration'],
  [{ version: 'other/proxy:1' }, 'spec.version: must be an image tag'],
  [{ channel: 'http://127.0.0.1/stable' }, 'spec.version: set either version or channel'],
  [{ version: undefined }, 'spec.version: set either version or channel'],
])('%j is refused, by its field', (fields, message) => {
  expect(readSpec({ version: '1', ...fields })).toContain(message);
});

describe('the plan that governs a fleet', () => {
  const plan = (name, day, spec, status?) => ({
    metadata: { name, creationTimestamp: `2026-01-0${day}T00:00:00Z` },
    spec,
    status,
  });
  function governing(labels, ...all) {
    const plans = new Plans('ours');
    plans.replace(all);
    return plans.governing(labels)?.metadata.name;
  }

  test.each([
    [{}, true],
    [{ matchLabels: { tier: 'edge' } }, true],
    [{ matchLabels: { tier: 'edge', zone: 'a' } }, false],
    [{ matchExpressions: [{ key: 'tier', operator: 'In', values: ['edge'] }] }, true],
    [{ matchExpressions: [{ key: 'tier', operator: 'NotIn', values: ['edge'] }] }, false],
    [{ matchExpressions: [{ key: 'zone', operator: 'NotIn', values: ['a'] }] }, true],
    [{ matchExpressions: [{ key: 'constructor', operator: 'Exists' }] }, false],
    [{ matchExpressions: [{ key: 'tier', operator: 'DoesNotExist' }] }, false],
  ])('selects it by %j: %s', (fleetSelector, selected) => {
    expect(governing({ tier: 'edge' }, plan('a', 1, { fleetSelector })) === 'a').toBe(selected);
  });

  test('is the oldest, and then the first by name', () => {
    expect(governing({}, plan('a', 2, {}), plan('c', 1, {}), plan('b', 1, {}))).toBe('b');
  });

  test("is never another installation's", () => {
    const theirs = { instance: 'theirs' };
    expect(governing({}, plan('a', 1, theirs), plan('b', 2, {}, theirs))).toBeUndefined();
    expect(governing({}, plan('a', 1, { instance: 'ours' }, theirs))).toBe('a');
  });
});
