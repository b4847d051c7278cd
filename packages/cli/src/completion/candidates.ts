import { homedir } from 'node:os';
import type { Command, Option } from 'commander';
import { choicesOf } from '../flags.ts';

/** A word that may come next, and what it does. */
export type Candidate = readonly [word: string, description: string];

const named = (command: Command, word: string | undefined): Option | undefined =>
  command.options.find(({ long, short }) => word !== undefined && [long, short].includes(word));

/** A shell hands words over as they were typed, with their quotes. */
function unquoted(word: string): string {
  return word.replace(/["']/g, '');
}

function expanded(path: string | undefined): string | undefined {
  return path?.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, homedir);
}

async function contexts(before: readonly string[]): Promise<readonly string[]> {
  const { contextNames } = await import('@holdfast/kube');
  const words = before.flatMap((word) => word.split(/(?<=^--kubeconfig)=/));
  const at = words.lastIndexOf('--kubeconfig');
  try {
    return contextNames(at < 0 ? process.env.HOLDFAST_KUBECONFIG : expanded(words[at + 1]));
  } catch {
    // The command itself will say what is wrong with the kubeconfig. A prompt is no place for that.
    return [];
  }
}

async function valuesOf(
  option: Option,
  before: readonly string[],
  prefix = '',
): Promise<Candidate[]> {
  const values = option.name() === 'context' ? await contexts(before) : choicesOf(option);
  return values.map((value) => [prefix + value, '']);
}

async function allFor(
  program: Command,
  before: readonly string[],
  word: string,
): Promise<Candidate[]> {
  const help = program.createHelp();
  const command = program.commands.find((one) => one.name() === before[0]) ?? program;
  const previous = named(command, before.at(-1));
  if (previous?.required) return valuesOf(previous, before);
  const [flag = '', value] = word.split('=');
  const attached = value === undefined ? undefined : named(command, flag);
  if (attached) return valuesOf(attached, before, `${flag}=`);
  if (word.startsWith('-'))
    return help.visibleOptions(command).map(({ long = '', description }) => [long, description]);
  if (before.length === 0 || before[0] === 'help')
    return help
      .visibleCommands(program)
      .map((one) => [one.name(), help.subcommandDescription(one)]);
  return (command.registeredArguments[0]?.argChoices ?? []).map((choice) => [choice, '']);
}

/** What the last of `words` may become. With none, the shell offers file names. */
export async function candidates(program: Command, words: readonly string[]): Promise<Candidate[]> {
  const word = words.at(-1) ?? '';
  const all = await allFor(program, words.slice(0, -1).map(unquoted), word);
  return all.filter(([candidate]) => candidate.startsWith(word));
}
