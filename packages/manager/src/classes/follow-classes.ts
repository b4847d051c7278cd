import type { OurClass } from '@holdfast/parser';
import type { Context } from '../context.ts';

export function ourClasses({ translation }: Context): readonly OurClass[] {
  return translation.outputs.classes?.list() ?? [];
}

/** Calls `follower` now, and whenever a class or its use may have changed, until the signal aborts. */
export function followClasses(
  context: Context,
  signal: AbortSignal,
  follower: (classes: readonly OurClass[]) => void,
): Promise<void> {
  let classes = ourClasses(context);
  follower(classes);
  return context.translation.follow(signal, () => {
    if (classes === ourClasses(context)) return;
    classes = ourClasses(context);
    follower(classes);
  });
}
