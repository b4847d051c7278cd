import { InvalidArgumentError, Option, type Command } from 'commander';
import { flag, hostPort, listFlag, matching, oneOf } from '../flags.ts';
import type { Format } from '../output.ts';
import { MANAGER_FLAGS, type ManagerFlags, type TranslationFlags } from './manager-flags.ts';

export interface OutputFlags {
  readonly output: Format;
}

export interface FileFlags {
  readonly filename: readonly string[];
  readonly namespace?: string;
}

/** Those of the manager's flags that change what the parser makes of an object. */
export interface ParserFlags extends TranslationFlags, Pick<ManagerFlags, 'instance'> {
  readonly managerNamespace: string;
}

export type SourceFlags = FileFlags &
  ParserFlags &
  Pick<ManagerFlags, 'kubeconfig' | 'watchNamespace'>;

/** How to find the managers. */
export interface ManagerAccessFlags extends Pick<ManagerFlags, 'kubeconfig' | 'instance'> {
  readonly managerNamespace?: string;
  readonly manager: readonly ManagerFlags['listen'][];
}

/** The manager's own definitions, so that the commands cannot drift from it. */
function asForManager(...names: readonly string[]): Option[] {
  return MANAGER_FLAGS.filter((option) => names.includes(option.name()));
}

const namespaceName = matching(
  '[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?',
  'Use the name of a namespace.',
);

function path(text: string, earlier: readonly string[]): string[] {
  if (text === '') throw new InvalidArgumentError('Name a file, a folder or -.');
  return [...earlier, text];
}

export const OUTPUT_FLAG = flag(
  '-o, --output <format>',
  'text or json',
  oneOf(['text', 'json']),
  'text',
);

export const FILE_FLAGS: readonly Option[] = [
  // Not a `listFlag`, since a file's name may hold a comma.
  new Option('-f, --filename <path>', 'a file, a folder, or - for standard input; repeatable')
    .argParser(path)
    .default([], 'none')
    .env('HOLDFAST_FILENAME'),
  flag('-n, --namespace <name>', 'of objects that name none', namespaceName),
];

export const PARSER_FLAGS: readonly Option[] = [
  ...asForManager(
    'instance',
    'allow-external-name',
    'default-certificate',
    'adopt-nginx-class',
    'adopt-nginx-config',
    'adopt-nginx-strict-hosts',
    'reserve-host',
    'require-reference-grants',
  ),
  flag('--manager-namespace <name>', "the manager's --namespace", namespaceName, 'holdfast'),
];

export const SOURCE_FLAGS: readonly Option[] = [
  ...FILE_FLAGS,
  ...asForManager('kubeconfig', 'watch-namespace'),
  ...PARSER_FLAGS,
];

export const MANAGER_ACCESS_FLAGS: readonly Option[] = [
  ...asForManager('kubeconfig', 'instance'),
  flag('--manager-namespace <name>', "look for the managers' pods only here", namespaceName),
  listFlag('--manager <host:port>', 'the --listen address of a manager on this machine', hostPort),
];

export function declare(
  command: Command,
  options: readonly Option[],
  examples: readonly string[],
): Command {
  for (const option of options) command.addOption(option);
  return command.addHelpText('after', ['\nExamples:', ...examples].join('\n  '));
}
