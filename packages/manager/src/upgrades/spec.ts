// The UpgradePlan's schema. Run `make generate` after a change, to make its CRD again.
import { parseDuration } from '@holdfast/config';
import { AGE_COLUMN, cel, type Definition } from '@holdfast/parser/custom-resource';
import { IANAZone } from 'luxon';
import { z } from 'zod';
import { planStatus } from './plan.ts';
import type { Window } from './window.ts';

export const IMAGE_TAG = /^\w[\w.-]{0,127}$/;

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const LONGEST_DURATION_MS = 720 * 3_600_000;

/** A string that `read` makes sense of. */
function text<T>(
  maxLength: number,
  expected: string,
  read: (text: string) => T | undefined,
): z.ZodType<T, string> {
  return z
    .string()
    .max(maxLength)
    .transform((given, context) => {
      const value = read(given);
      if (value !== undefined) return value;
      context.addIssue(`${JSON.stringify(given)} is not ${expected}`);
      return z.NEVER;
    });
}

const day = text(16, 'a day of the week; write one such as saturday or sat', (given) => {
  const index = DAYS.findIndex((name) => name.startsWith(given.toLowerCase()));
  return given.length >= 2 && index >= 0 ? index + 1 : undefined;
}).meta(
  cel({
    rule: `size(self) >= 2 && ['${DAYS.join("', '")}'] .exists(day, day.startsWith(self.lowerAscii()))`,
    message: 'must be a day of the week, such as saturday or sat',
  }),
);

const timeOfDay = text(16, 'a time of day; write one from 0:00 to 23:59', (given) => {
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(given) ?? [];
  return hours === undefined ? undefined : Number(hours) * 60 + Number(minutes);
}).meta(
  cel({
    rule: String.raw`self.matches(r'^([01]?\d|2[0-3]):[0-5]\d$')`,
    message: 'must be a time of day from 0:00 to 23:59',
  }),
);

const timeZone = text(64, 'an IANA time zone; write one such as UTC or Europe/Berlin', (given) =>
  IANAZone.isValidZone(given) ? given : undefined,
);

const duration = text(32, 'a duration from 1s to 720h; write one such as 1m30s', (given) => {
  const ms = parseDuration(given) ?? 0;
  return ms >= 1000 && ms <= LONGEST_DURATION_MS ? ms : undefined;
}).meta(
  cel({
    rule:
      String.raw`self.matches(r'^(\d+(\.\d+)?(ms|s|m|h))+$') && ` +
      "duration(self) >= duration('1s') && duration(self) <= duration('720h')",
    message: 'must be a duration from 1s to 720h, such as 1m30s',
  }),
);

const channel = text(2048, 'an http or https URL without credentials', (given) => {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password
    ? given
    : undefined;
}).meta(
  cel({
    rule: "self.matches('^https?://[^/@ ]+(/|$)')",
    message: 'must be an http or https URL without credentials',
  }),
);

const NOT_A_TAG = 'must be an image tag, such as 1.1.0';
const version = z
  .string()
  .max(128)
  .refine((tag) => IMAGE_TAG.test(tag), NOT_A_TAG)
  .meta(cel({ rule: String.raw`self.matches(r'^\w[\w.-]*$')`, message: NOT_A_TAG }));

const requirement = z
  .object({
    key: z.string(),
    operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
    values: z.array(z.string()).min(1).max(1024).optional(),
  })
  .meta(
    cel({
      rule: "(self.operator in ['In', 'NotIn']) == has(self.values)",
      fieldPath: '.values',
      message: 'must be set for In and NotIn, and only for them',
    }),
  );

const labelSelector = z.object({
  matchLabels: z.record(z.string(), z.string()).meta({ maxProperties: 64 }).optional(),
  matchExpressions: z.array(requirement).max(64).optional(),
});

const window = z
  .object({
    days: z
      .array(day)
      .min(1)
      .max(7)
      .prefault(DAYS)
      .describe('The days on which the window opens. All by default.'),
    startTime: timeOfDay.default(0).describe('When it opens. 0:00 by default.'),
    endTime: timeOfDay
      .default(0)
      .describe('When it closes; the next day unless after startTime. 0:00 by default.'),
    timeZone: timeZone
      .default('UTC')
      .describe('An IANA time zone, such as Europe/Berlin. UTC by default.'),
  })
  .transform(({ days, startTime, endTime, timeZone }): Window => ({
    days: new Set(days),
    start: startTime,
    end: endTime,
    timeZone,
  }));

const words = z.array(z.string().max(65_536)).max(256);

const verify = z.object({
  image: z.string().min(1).max(1024),
  command: words.optional(),
  args: words.optional(),
  timeout: duration.prefault('5m').describe('How long the Job may take. 5m by default.'),
});

const VERSION_OR_CHANNEL = 'set either version or channel, and not both';

const spec = z
  .object({
    instance: z
      .string()
      .min(1)
      .max(63)
      .optional()
      .describe('The installation that is to carry out the plan, if there are several.'),
    fleetSelector: labelSelector
      .optional()
      .describe('Selects Gateways and IngressClasses by their labels. Empty selects all.'),
    version: version.optional().describe('The tag of the proxy image. Excludes channel.'),
    channel: channel
      .optional()
      .describe('A URL that redirects to one whose last segment is the version.'),
    channelInterval: duration
      .prefault('15m')
      .describe('How often the channel is asked. 15m by default.'),
    concurrency: z
      .int()
      .min(1)
      .max(100)
      .default(1)
      .describe('How many fleets are upgraded at once. 1 by default.'),
    window: window.optional().describe('When an upgrade may start. At any time by default.'),
    progressDeadline: duration
      .prefault('5m')
      .describe('How long a rollout may wait for its next proxy. 5m by default.'),
    verify: verify
      .optional()
      .describe("A Job to run after each fleet's rollout, given FLEET_ADDRESS."),
    postCompleteDelay: duration
      .default(0)
      .describe('How long to watch each fleet before it is done. No time by default.'),
  })
  .refine(({ version, channel }) => (version === undefined) !== (channel === undefined), {
    path: ['version'],
    error: VERSION_OR_CHANNEL,
  })
  .meta(
    cel({
      rule: 'has(self.version) != has(self.channel)',
      fieldPath: '.version',
      message: VERSION_OR_CHANNEL,
    }),
  );

const COMPLETE = '.status.conditions[?(@.type=="Complete")]';

export const UPGRADE_PLAN: Definition = {
  kind: 'UpgradePlan',
  description:
    'Upgrades the proxies of the fleets that it selects, inside a maintenance window, one ' +
    'fleet at a time. Holdfast replaces their pods in no other way.',
  spec,
  status: planStatus,
  columns: [
    { name: 'Version', type: 'string', jsonPath: '.status.latestVersion' },
    { name: 'State', type: 'string', jsonPath: `${COMPLETE}.reason` },
    { name: 'Done', type: 'string', jsonPath: '.status.progress' },
    { name: 'Applying', type: 'string', jsonPath: '.status.applying[*]' },
    { name: 'Next window', type: 'string', jsonPath: '.status.nextWindow' },
    AGE_COLUMN,
    { name: 'Message', type: 'string', priority: 1, jsonPath: `${COMPLETE}.message` },
  ],
};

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
