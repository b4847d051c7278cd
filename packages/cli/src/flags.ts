import type { AdminAddress } from '@holdfast/config';
import type { ListenAddress, LogOptions } from '@holdfast/telemetry';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { parseDuration } from '@holdfast/config/duration';

type Parse<T> = (text: string) => T;

function variableFor(option: Option): string {
  return `HOLDFAST_${option.name().toUpperCase().replaceAll('-', '_')}`;
}

/** A flag that takes a value, and can also be set as `HOLDFAST_<FLAG>`. */
export function flag(
  spec: string,
  help: string,
  parse: Parse<unknown> = String,
  fallback?: string,
): Option {
  const option = new Option(spec, help).argParser(parse);
  if (fallback !== undefined) option.default(parse(fallback), fallback);
  return option.env(variableFor(option));
}

/** A flag that may be repeated. In the environment its values are separated by commas. */
export function listFlag(spec: string, help: string, parse: Parse<unknown> = String): Option {
  const option = new Option(spec, `${help}; repeatable`).default([], 'none');
  return option
    .argParser((text, earlier: unknown[]) => [
      ...earlier,
      ...text.split(',').filter(Boolean).map(parse),
    ])
    .env(variableFor(option));
}

/** Whether a variable with this value throws its switch. */
export function isOn(text: string): boolean {
  return /^(1|true|yes|on)$/i.test(text);
}

/** A flag with no value. Commander would take any variable as true, even `HOLDFAST_X=false`. */
export function switchFlag(spec: string, help: string): Option {
  const option = new Option(spec, help);
  const variable = variableFor(option);
  const text = process.env[variable] ?? 'true';
  if (/^(|0|false|no|off)$/i.test(text)) return option;
  if (!isOn(text)) {
    option.preset(text).argParser(() => {
      throw new InvalidArgumentError(`Set ${variable} to true or false.`);
    });
  }
  return option.env(variable);
}

const CHOICES = new WeakMap<object, readonly string[]>();

export function oneOf<T extends string>(choices: readonly T[]): Parse<T> {
  const parse: Parse<T> = (text) => {
    const choice = choices.find((candidate) => candidate === text);
    if (choice === undefined) throw new InvalidArgumentError(`Use one of ${choices.join(', ')}.`);
    return choice;
  };
  CHOICES.set(parse, choices);
  return parse;
}

/** Of a flag that is parsed by `oneOf`. */
export function choicesOf({ parseArg }: Option): readonly string[] {
  return (parseArg && CHOICES.get(parseArg)) ?? [];
}

export function matching(pattern: string, advice: string): Parse<string> {
  return (text) => {
    if (new RegExp(`^${pattern}$`).test(text)) return text;
    throw new InvalidArgumentError(advice);
  };
}

export function integer(least: number, most: number): Parse<number> {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Use a whole number from ${least} to ${most}.`);
  };
}

/** In milliseconds. */
export function duration(text: string): number {
  const value = parseDuration(text);
  if (value !== undefined && value >= 1 && value < 2 ** 31) return value;
  throw new InvalidArgumentError('Use a duration from 1ms to 596h, such as 500ms, 15s or 1m30s.');
}

/** `:8080` listens on every address. */
export function hostPort(text: string): ListenAddress {
  const [, host, port] = /^(\[[\da-f:.]+\]|[^:]*):(\d+)$/i.exec(text) ?? [];
  if (host === undefined || port === undefined) {
    throw new InvalidArgumentError('Use HOST:PORT, such as 127.0.0.1:8080, [::1]:8080 or :8080.');
  }
  return { host: host.replace(/^\[|\]$/g, ''), port: integer(0, 65_535)(port) };
}

export function adminAddress(text: string): AdminAddress {
  if (/^unix:./.test(text)) return { type: 'unix', path: text.slice('unix:'.length) };
  return { type: 'tcp', ...hostPort(text) };
}

export interface LogFlags {
  readonly logLevel: LogOptions['level'];
  readonly logFormat: LogOptions['format'];
}

export function addLogFlags(command: Command): Command {
  return command
    .addOption(
      flag(
        '--log-level <level>',
        'error, warn, info or debug',
        oneOf(['error', 'warn', 'info', 'debug']),
        'info',
      ),
    )
    .addOption(
      flag(
        '--log-format <format>',
        'json, text, or auto for text on a terminal',
        oneOf(['auto', 'json', 'text']),
        'auto',
      ),
    );
}
