import fc from 'fast-check';
import { Settings } from 'luxon';
import { readSpec } from '../../src/upgrades/spec.ts';
import { windowAt } from '../../src/upgrades/window.ts';

const MINUTE = 60_000;
const QUARTER = 15 * MINUTE;
const DAY = 96 * QUARTER;
const SEEDED = { seed: 1, numRuns: 100 };

function at(window, time) {
  const spec = readSpec({ version: '1', window });
  if (typeof spec === 'string') throw new Error(spec);
  const { open, nextOpening } = windowAt(spec.window!, Date.parse(time));
  return { open, next: new Date(nextOpening).toISOString().slice(0, 16) };
}

test('a window that crosses midnight belongs to the day on which it opens', () => {
  const window = { days: ['friday'], startTime: '21:00', endTime: '05:00' };
  expect(at(window, '2026-03-06T01:00Z')).toEqual({ open: false, next: '2026-03-06T21:00' });
  expect(at(window, '2026-03-07T01:00Z')).toEqual({ open: true, next: '2026-03-13T21:00' });
  expect(at(window, '2026-03-07T05:00Z').open).toBe(false);
  expect(at(window, '2026-03-07T22:00Z').open).toBe(false);
});

test('days alone are open from midnight to midnight, in their zone', () => {
  const window = { days: ['SAT', 'Su'], timeZone: 'Asia/Tokyo' };
  expect(at(window, '2026-03-06T14:59Z')).toEqual({ open: false, next: '2026-03-06T15:00' });
  expect(at(window, '2026-03-08T14:59Z').open).toBe(true);
  expect(at(window, '2026-03-08T15:00Z').open).toBe(false);
});

test('a skipped time counts at the jump, and a window inside the gap does not open', () => {
  const window = { startTime: '2:30', endTime: '4:00', timeZone: 'Europe/Berlin' };
  expect(at(window, '2026-03-29T00:00Z').next).toBe('2026-03-29T01:00');
  expect(at({ ...window, endTime: '2:45' }, '2026-03-29T00:00Z').next).toBe('2026-03-30T00:30');
});

test.each(['2026-01-15', '2026-07-15'])('a repeated time counts once, asked on %s', (today) => {
  Settings.now = () => Date.parse(today);
  Settings.resetCaches();
  const window = { startTime: '2:15', endTime: '2:45', timeZone: 'Europe/Berlin' };
  expect(at(window, '2026-10-25T00:30Z')).toEqual({ open: true, next: '2026-10-26T01:15' });
  expect(at(window, '2026-10-25T01:30Z').open).toBe(false);
  Settings.now = Date.now;
});

// Changes by an hour, by half an hour, at midnight, by a whole day, and none.
const CLOCK_CHANGES = [
  ['Europe/Berlin', '2026-03-29T01:00Z'],
  ['Europe/Berlin', '2026-10-25T01:00Z'],
  ['America/New_York', '2026-03-08T07:00Z'],
  ['America/New_York', '2026-11-01T06:00Z'],
  ['Australia/Lord_Howe', '2026-04-04T15:00Z'],
  ['Australia/Lord_Howe', '2026-10-03T15:30Z'],
  ['America/Sao_Paulo', '2018-02-18T02:00Z'],
  ['America/Sao_Paulo', '2018-11-04T03:00Z'],
  ['Pacific/Apia', '2011-12-30T10:00Z'],
  ['Asia/Kathmandu', '2026-06-01T00:00Z'],
];

/** Without luxon: each quarter of an hour, with the latest time that the clocks have read by then. */
function timeline(timeZone, from: number) {
  const clocks = new Intl.DateTimeFormat('sv', {
    timeZone,
    dateStyle: 'short',
    timeStyle: 'short',
  });
  let latest = 0;
  return Array.from({ length: 20 * 96 }, (_, index) => {
    const time = from + index * QUARTER;
    latest = Math.max(latest, Date.parse(`${clocks.format(time).replace(' ', 'T')}Z`));
    return { time, latest };
  });
}

/** The midnight that begins the day whose window holds this reading, if there is one. */
function openedOn({ days, start, end }, reading) {
  const length = ((end - start + 1439) % 1440) + 1;
  const today = reading - (reading % DAY);
  return [today - DAY, today].find((day) => {
    const minutes = (reading - day) / MINUTE - start;
    return days.has(new Date(day).getUTCDay() || 7) && minutes >= 0 && minutes < length;
  });
}

describe.each(CLOCK_CHANGES)('in %s around %s', (timeZone, change) => {
  const ticks = timeline(timeZone, Date.parse(change) - 3 * DAY);
  const time = fc.oneof(fc.nat(16), fc.nat(95)).map((quarters) => quarters * 15);
  const days = fc.subarray([1, 2, 3, 4, 5, 6, 7], { minLength: 1 }).map((some) => new Set(some));
  const windows = fc.record({ days, start: time, end: time, timeZone: fc.constant(timeZone) });
  const tick = fc.oneof(fc.integer({ min: 280, max: 296 }), fc.integer({ min: 96, max: 480 }));

  test('it is open, and opens next, just when the clocks there say so', () => {
    const property = fc.property(windows, tick, fc.nat(QUARTER - 1), (window, index, extra) => {
      const current = openedOn(window, ticks[index]!.latest);
      const next = ticks
        .slice(index)
        .find(({ latest }) => ![undefined, current].includes(openedOn(window, latest)));
      expect(windowAt(window, ticks[index]!.time + extra)).toEqual({
        open: current !== undefined,
        nextOpening: next!.time,
      });
    });
    fc.assert(property, SEEDED);
  });
});
