import { DateTime } from 'luxon';

const MINUTES_PER_DAY = 24 * 60;

/** A maintenance window. One that ends no later than it starts runs into the next day. */
export interface Window {
  /** The days on which it opens: 1 for Monday to 7 for Sunday. Never empty. */
  readonly days: ReadonlySet<number>;
  /** Minutes after midnight, on the zone's clocks. */
  readonly start: number;
  readonly end: number;
  readonly timeZone: string;
}

interface Opening {
  readonly from: number;
  readonly until: number;
}

/** What the zone's clocks read, as a time in UTC, where no day is longer than another. */
function reading(time: DateTime): DateTime {
  return time.setZone('utc', { keepLocalTime: true });
}

/**
 * The first instant at which the zone's clocks read `wanted` or later. So a time that a clock
 * change repeats counts the first time, and one that it skips counts at the jump.
 */
function firstInstant(wanted: DateTime, timeZone: string): number {
  const guess = wanted.setZone(timeZone, { keepLocalTime: true });
  let time = DateTime.min(guess, ...guess.getPossibleOffsets());
  while (reading(time.minus({ minutes: 1 })) >= wanted) time = time.minus({ minutes: 1 });
  return time.toMillis();
}

/** In order and without end, from the earliest that could be open at `now`. */
function* openings({ days, start, end, timeZone }: Window, now: number): Generator<Opening, never> {
  const today = reading(DateTime.fromMillis(now, { zone: timeZone })).startOf('day');
  for (let day = today.minus({ days: 1 }); ; day = day.plus({ days: 1 })) {
    if (!days.has(day.weekday)) continue;
    const at = (minutes: number): number => firstInstant(day.plus({ minutes }), timeZone);
    const opening = { from: at(start), until: at(end > start ? end : end + MINUTES_PER_DAY) };
    if (opening.from < opening.until) yield opening;
  }
}

/** Whether the window is open at `now`, and when it opens next after that. */
export function windowAt(window: Window, now: number): { open: boolean; nextOpening: number } {
  const coming = openings(window, now);
  for (let open = false; ;) {
    const { from, until } = coming.next().value;
    if (from > now) return { open, nextOpening: from };
    open ||= now < until;
  }
}
