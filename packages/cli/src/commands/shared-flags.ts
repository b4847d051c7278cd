import { InvalidArgumentError, Option, type Command } from 'commander';
import { flag, hostPort, listFlag, matching, oneOf, switchFlag } from '../flags.ts';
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
  readonly managerNamespace?: string;
}

export type SourceFlags = FileFlags &
  ParserFlags &
  Pick<ManagerFlags, 'kubeconfig' | 'context' | 'watchNamespace'>;

/** How to find the managers. */
export interface ManagerAccessFlags extends Pick<
  ManagerFlags,
  'kubeconfig' | 'context' | 'instance'
> {
  readonly managerNamespace?: string;
  readonly manager: readonly ManagerFlags['listen'][];
}

export interface SurveyFlags extends SourceFlags, ManagerAccessFlags {
  readonly allNamespaces?: boolean;
  readonly ignoreManager?: boolean;
}

/** Where the chart's instructions put the manager. */
export const USUAL_NAMESPACE = 'holdfast';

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
    'adopt-nginx-tcp-services',
    'adopt-nginx-udp-services',
    'adopt-nginx-strict-hosts',
    'reserve-host',
    'require-reference-grants',
  ),
  flag(
    '--manager-namespace <name>',
    `the manager's --namespace; else the installed one's, or ${USUAL_NAMESPACE}`,
    namespaceName,
  ),
];

export const SOURCE_FLAGS: readonly Option[] = [
  ...FILE_FLAGS,
  ...asForManager('kubeconfig', 'context', 'watch-namespace'),
  ...PARSER_FLAGS,
];

const MANAGER_FLAG = listFlag(
  '--manager <host:port>',
  'the --listen address of a manager on this machine',
  hostPort,
);

export const MANAGER_ACCESS_FLAGS: readonly Option[] = [
  ...asForManager('kubeconfig', 'context', 'instance'),
  flag('--manager-namespace <name>', "look for the managers' pods only here", namespaceName),
  MANAGER_FLAG,
];

/** For a command that reads the cluster once, with the installed manager's settings. */
export const SURVEY_FLAGS: readonly Option[] = [
  switchFlag(
    '-A, --all-namespaces',
    'look in every namespace, whatever -n says or the manager watches',
  ),
  MANAGER_FLAG,
  switchFlag('--ignore-manager', "use only the flags given here, and not the installed manager's"),
];

export function declare(
  command: Command,
  options: readonly Option[],
  examples: readonly string[],
): Command {
  for (const option of options) command.addOption(option);
  return command.addHelpText('after', ['\nExamples:', ...examples].join('\n  '));
}
