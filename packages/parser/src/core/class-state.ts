import type { ClassKind, ClassObject, Problem } from '../contract.ts';
import { quote } from './refusal.ts';

/** A `terminating` class waits for its finalizers. A `missing` one is our copy of one that is gone. */
export type ClassState = 'present' | 'terminating' | 'missing';

export function classState({ metadata, missing }: ClassObject): ClassState {
  if (missing) return 'missing';
  return metadata.deletionTimestamp ? 'terminating' : 'present';
}

/** The warning for a class that is served although it is deleted. */
export function classDeleted(
  kind: ClassKind,
  name: string,
  state: Exclude<ClassState, 'present'>,
  field: string,
): Problem {
  const users = kind === 'GatewayClass' ? 'Gateways' : 'Ingresses';
  const restore =
    state === 'missing'
      ? 'create the class again'
      : "remove the class's finalizers and create it again, which interrupts nothing";
  return {
    severity: 'warning',
    reason: 'ClassDeleted',
    field,
    message: `${kind} ${quote(name)} ${state === 'missing' ? 'was' : 'is being'} deleted, and is served as it last was while ${users} refer to it`,
    fix: `To keep serving, ${restore}. To stop, delete its ${users} or move them to another class.`,
  };
}
