import type { KubeObject } from '@holdfast/kube';
import type { WantedCondition } from '../commands/subcommand.ts';
import { done, failed, waiting, type Progress } from './progress.ts';

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
  readonly observedGeneration?: number;
}

interface Reported {
  readonly controllerName?: string;
  readonly conditions?: readonly Condition[];
}

export interface ObjectWithStatus extends KubeObject {
  readonly status?: Reported & {
    readonly parents?: readonly Reported[];
    readonly ancestors?: readonly Reported[];
  };
}

const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

const isAcceptance = ({ type, status }: Condition): boolean =>
  type === 'Accepted' && status === 'True';

function describe({ type, status, reason = '', message = '' }: Condition): string {
  return `${type} is ${status} (${reason}): ${message}`;
}

/** A route has conditions for each parent. All of ours must agree, and be of this generation. */
export function judgeCondition(
  { metadata, status = {} }: ObjectWithStatus,
  wanted: WantedCondition,
  controller: string,
): Progress {
  const reports = (status.parents ?? status.ancestors)?.filter(
    ({ controllerName }) => controllerName === controller,
  ) ?? [status];
  const current = reports.map(({ conditions = [] }) =>
    conditions.filter(
      ({ observedGeneration }) =>
        (observedGeneration ?? metadata.generation) === metadata.generation,
    ),
  );
  const found = current.map((conditions) => conditions.find(({ type }) => same(type, wanted.type)));
  const [first] = found;
  if (first && found.every((condition) => condition && same(condition.status, wanted.status)))
    return done(`${first.type} is ${first.status}`);

  const rejection = current
    .flat()
    .find(
      ({ type, status, reason }) =>
        type === 'Accepted' && status === 'False' && reason !== 'Pending',
    );
  if (rejection) {
    const accepting = current.filter((conditions) => conditions.some(isAcceptance)).length;
    const all = `${current.length} ${status.parents ? 'parents' : 'ancestors'}`;
    const extent = accepting > 0 ? `accepted for only ${accepting} of its ${all}` : 'rejected';
    return failed(`${extent}: ${describe(rejection)}`);
  }
  const other = found.find((condition) => condition && !same(condition.status, wanted.status));
  return waiting(
    other
      ? describe(other)
      : `no ${wanted.type} condition for generation ${metadata.generation ?? 1} yet`,
  );
}
