// The directives that set or clear a header.
import { headerEdit, type HeaderEdit } from '../header-edits.ts';
import { Unusable } from '../syntax.ts';
import type { Text } from '../variables.ts';
import { wrongArguments, type Directive } from './directives.ts';
import { moduleOf, type Module } from './modules.ts';

export interface SnippetEdit extends HeaderEdit {
  /** An `add` that is for errors too. */
  readonly always?: true;
  /** Set if it is only for the rules that this module serves. */
  readonly module?: Module | undefined;
}

const ACTIONS: Readonly<Record<string, HeaderEdit['action']>> = {
  more_set_headers: 'response',
  more_clear_headers: 'response',
  more_set_input_headers: 'input',
  more_clear_input_headers: 'input',
  proxy_hide_header: 'hide',
  grpc_hide_header: 'hide',
  proxy_set_header: 'request',
  grpc_set_header: 'request',
  add_header: 'add',
};

/** Undefined for a directive that is not about a header. */
export function actionOf({ name }: Directive): HeaderEdit['action'] | undefined {
  return Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
}

/** `read` reads the value of the header that it is given the name of. */
export function editsOf(
  directive: Directive,
  action: HeaderEdit['action'],
  read: (value: string, name: string) => Text,
): SnippetEdit[] {
  const { name: kind, words } = directive;
  const edit = (name: string, value: string): SnippetEdit => ({
    ...headerEdit(action, name, read(value, name)),
    module: moduleOf(directive),
  });
  const [name = '', value = '', flag] = words;
  if (kind.startsWith('more_') && words.length > 0) {
    if (name.startsWith('-')) throw new Unusable(`the option ${name} of ${kind} is not supported`);
    return words.map((line) => {
      const [header = '', ...rest] = line.split(':');
      return edit(header.trim(), kind.startsWith('more_clear') ? '' : rest.join(':').trim());
    });
  }
  if (words.length === (action === 'hide' ? 1 : 2))
    return action === 'add' && !value ? [] : [edit(name, value)];
  if (action !== 'add' || words.length !== 3 || flag !== 'always') throw wrongArguments(directive);
  return value ? [{ ...edit(name, value), always: true }] : [];
}
