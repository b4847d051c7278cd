import { parseDuration } from '@holdfast/config';
import { IANAZone } from 'luxon';
import { z } from 'zod';
import type { Window } from './window.ts';

export const IMAGE_TAG = /^\w[\w.-]{0,127}$/;

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const LONGEST_DURATION_MS = 720 * 3_600_000;

/** A string that `read` makes sense of. */
function text<T>(expected: string, read: (text: string) => T | undefined): z.ZodType<T, string> {
  return z.string().transform((given, context) => {
    const value = read(given);
    if (value !== undefined) return value;
    context.addIssue(`${JSON.stringify(given)} is not ${expected}`);
    return z.NEVER;
  });
}

const day = text('a day of the week; write one such as saturday or sat', (given) => {
  const index = DAYS.findIndex((name) => name.startsWith(given.toLowerCase()));
  return given.length >= 2 && index >= 0 ? index + 1 : undefined;
});

const timeOfDay = text('a time of day; write one from 0:00 to 23:59', (given) => {
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(given) ?? [];
  return hours === undefined ? undefined : Number(hours) * 60 + Number(minutes);
});

const timeZone = text('an IANA time zone; write one such as UTC or Europe/Berlin', (given) =>
  IANAZone.isValidZone(given) ? given : undefined,
);

const duration = text('a duration from 1s to 720h; write one such as 1m30s', (given) => {
  const ms = parseDuration(given) ?? 0;
  return ms >= 1000 && ms <= LONGEST_DURATION_MS ? ms : undefined;
});

const channel = text('an http or https URL without credentials', (given) => {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password
    ? given
    : undefined;
});

const window = z
  .object({
    days: z.array(day).min(1).prefault(DAYS),
    startTime: timeOfDay.default(0),
    endTime: timeOfDay.default(0),
    timeZone: timeZone.default('UTC'),
  })
  .transform(({ days, startTime, endTime, timeZone }): Window => ({
    days: new Set(days),
    start: startTime,
    end: endTime,
    timeZone,
  }));

const verify = z.object({
  image: z.string().min(1),
  command: z.array(z.string()).optional(),
  args: z.array(z.string()).optional(),
  timeout: duration.prefault('5m'),
});

const spec = z
  .object({
    version: z.string().regex(IMAGE_TAG, 'must be an image tag, such as 1.1.0').optional(),
    channel: channel.optional(),
    channelInterval: duration.prefault('15m'),
    concurrency: z.int().min(1).default(1),
    window: window.optional(),
    progressDeadline: duration.prefault('5m'),
    verify: verify.optional(),
    postCompleteDelay: duration.default(0),
  })
  .refine(({ version, channel }) => (version === undefined) !== (channel === undefined), {
    path: ['version'],
    error: 'set either version or channel, and not both',
  });

/** Durations are in milliseconds. */
export type PlanSpec = z.output<typeof spec>;
export type Verify = z.output<typeof verify>;

/** The spec, or what is wrong with it. The CRD refuses most of that, but it may be an older one. */
export function readSpec(given: unknown): PlanSpec | string {
  const { data, error } = spec.safeParse(given);
  if (data) return data;
  return error.issues
    .map(({ path, message }) => `${z.core.toDotPath(['spec', ...path])}: ${message}`)
    .join('; ');
}
