// HAProxy's program, written out for review. To write it anew: UPDATE=1 make test T=proxy/test/program
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { settings, type SettingsEntry } from '@holdfast/config';
import { entranceOf } from '../../src/haproxy/program/entrance.ts';
import { configFile } from '../../src/haproxy/program/files.ts';
import { LUA_DIR } from '../../src/haproxy/program/http/context.ts';
import { STANDING_PROFILES } from '../../src/haproxy/program/profile.ts';
import { buildProgram } from '../../src/haproxy/program/program.ts';
import { http, https } from '../engine/entries.ts';

const RESOURCES = { threads: 2, memoryBytes: 2 ** 30 };

const NAMES = {
  matches: ['x-canary'],
  'request-headers': ['set.x-team'],
  'response-headers': ['del.server'],
};

/** Leaves out what depends on the machine, and what repeats the rules of the frontend above. */
function abridge(text: string): string {
  return text
    .replaceAll(LUA_DIR, 'LUA_DIR')
    .replace(/description \w+/, 'description ID')
    .replace(/,ipv6@\S+ v6only/g, '')
    .replace(/(^frontend handed_over_.*\n(?:.+\n)*? {2}bind .*\n)(?:.+\n)+/gm, '$1  …\n')
    .replace(/((?:.*\{ status \d+ \} \{ sc_inc_gpc.*\n){2})(?:.*sc_inc_gpc.*\n)+/g, '$1  …\n');
}

test.each<[string, ReturnType<typeof http>, SettingsEntry]>([
  ['http', http(), {}],
  ['https-behind-proxies', https('**'), { trustedProxies: ['10.0.0.0/8'], accessLog: true }],
])('the program for %s', (name, [, , listener], entry) => {
  const entrance = entranceOf(listener);
  const ports = [{ bound: entrance.port, entrances: [entrance] }] as const;
  const pools = STANDING_PROFILES.map((profile) => ({ profile, slots: new Map() }));
  const program = buildProgram(settings.parse(entry), ports, RESOURCES);
  const actual = abridge(
    configFile(program, NAMES, pools, { id: 'GENERATION', awaitsTables: true }),
  );
  const file = fileURLToPath(new URL(`${name}.cfg`, import.meta.url));
  if (process.env.UPDATE) writeFileSync(file, actual);
  expect(actual).toBe(readFileSync(file, 'utf8'));
});

test('trusted proxies add nothing to a frontend, however many there are', () => {
  const entrances = [entranceOf(http()[2])] as const;
  const lines = (count: number) => {
    const trustedProxies = Array.from({ length: count }, (_, index) => `2001:db8:${index}::/49`);
    const program = buildProgram(
      settings.parse({ trustedProxies }),
      [{ bound: 80, entrances }],
      RESOURCES,
    );
    return program.text({}).split('\n').length;
  };
  expect(lines(1024)).toBe(lines(1));
});

test('a port has the native rules once, and not again for what old workers hand over', () => {
  const ports = [{ bound: 80, entrances: [entranceOf(http()[2])] }] as const;
  const text = buildProgram(settings.parse({}), ports, RESOURCES).text({});
  expect(text.match(/lua\.route/g)).toHaveLength(2);
  expect(text.match(/acl finds_plain/g)).toHaveLength(1);
});

test('a further plain port among many adds few lines for a reload to read', () => {
  const lines = (count: number) => {
    const ports = Array.from({ length: count }, (_, n) => ({
      bound: 8000 + n,
      entrances: [entranceOf(http(8000 + n)[2])] as const,
    }));
    return buildProgram(settings.parse({}), ports, RESOURCES).text({}).split('\n').length;
  };
  expect(lines(47) - lines(46)).toBeLessThan(60);
});
