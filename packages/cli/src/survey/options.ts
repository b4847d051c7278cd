import { controllerNames } from '@holdfast/manager/options';
import type { ParserOptions } from '@holdfast/parser';
import { translationOptions } from '../commands/manager-flags.ts';
import { USUAL_NAMESPACE, type ParserFlags } from '../commands/shared-flags.ts';

export function parserOptions(flags: ParserFlags): ParserOptions {
  return {
    ...controllerNames(flags.instance),
    namespace: flags.managerNamespace ?? USUAL_NAMESPACE,
    ...translationOptions(flags),
  };
}
