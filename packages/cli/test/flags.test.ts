import { Command, type Option } from 'commander';
import * as flags from '../src/flags.ts';

/** Declares an option and parses a command line, with some variables set meanwhile. */
function parse(declare: () => Option, args: string[], variables = {}) {
  Object.assign(process.env, variables);
  try {
    return new Command()
      .exitOverride()
      .configureOutput({ writeErr: () => undefined })
      .addOption(declare())
      .parse(args, { from: 'user' })
      .opts();
  } finally {
    for (const name of Object.keys(variables)) Reflect.deleteProperty(process.env, name);
  }
}

describe('a flag with a value', () => {
  const interval = () => flags.flag('--poll-interval <duration>', '', flags.duration, '5s');
  const variable = { HOLDFAST_POLL_INTERVAL: '1m30s' };

  test('wins over its variable, which wins over its default', () => {
    expect(parse(interval, [])).toEqual({ pollInterval: 5000 });
    expect(parse(interval, [], variable)).toEqual({ pollInterval: 90_000 });
    expect(parse(interval, ['--poll-interval=2s'], variable)).toEqual({ pollInterval: 2000 });
  });

  test('names its variable when that is wrong', () => {
    expect(() => parse(interval, [], { HOLDFAST_POLL_INTERVAL: '5' })).toThrow(
      /HOLDFAST_POLL_INTERVAL.*such as 500ms/,
    );
  });
});

test("a repeated flag replaces its variable's list, and does not add to it", () => {
  const names = () => flags.listFlag('--name <name>', '');
  const variable = { HOLDFAST_NAME: 'a,b' };
  expect(parse(names, [])).toEqual({ name: [] });
  expect(parse(names, [], variable)).toEqual({ name: ['a', 'b'] });
  expect(parse(names, ['--name=c', '--name=d'], variable)).toEqual({ name: ['c', 'd'] });
});

describe('a switch', () => {
  const elects = (value: string, ...args: string[]) =>
    parse(() => flags.switchFlag('--no-leader-elect', ''), args, {
      HOLDFAST_NO_LEADER_ELECT: value,
    }).leaderElect;

  test.each(['true', 'TRUE', '1', 'yes', 'on'])('is thrown by a variable of "%s"', (value) => {
    expect(elects(value)).toBe(false);
  });

  test.each(['false', '0', 'no', 'off', ''])('is left to its flag by "%s"', (value) => {
    expect(elects(value)).toBe(true);
    expect(elects(value, '--no-leader-elect')).toBe(false);
  });

  test.each(['flase', 'n', 'disabled'])('refuses "%s" rather than take it for true', (value) => {
    expect(() => elects(value)).toThrow('Set HOLDFAST_NO_LEADER_ELECT to true or false');
  });
});

test.each([
  [':8080', { type: 'tcp', host: '', port: 8080 }],
  ['localhost:1', { type: 'tcp', host: 'localhost', port: 1 }],
  ['[::1]:9901', { type: 'tcp', host: '::1', port: 9901 }],
  ['unix:./admin.sock', { type: 'unix', path: './admin.sock' }],
])('%s is an address', (text, address) => {
  expect(flags.adminAddress(text)).toEqual(address);
});

test.each(['8080', '::1:8080', 'localhost:65536', 'localhost:', 'unix:'])(
  '%s is no address',
  (text) => expect(() => flags.adminAddress(text)).toThrow(/^Use /),
);

test.each(['0', '-1s', '15', '597h'])('no timer is set to %s', (text) => {
  expect(() => flags.duration(text)).toThrow('from 1ms to 596h');
});
