import type { Finding } from '@holdfast/model/finding';
import type { JSX } from 'preact';
import { usePage } from '../data.ts';
import {
  Empty,
  Filter,
  LongList,
  None,
  Notes,
  SearchBox,
  type ScreenProps,
} from '../parts/basics.tsx';
import { problemRow } from '../parts/problem.tsx';
import { matcher } from '../search.ts';
import { describeObject } from '../words.ts';

function textOf({ object, reason, field, message, file = '' }: Finding): string {
  return [describeObject(object), reason, field, message, file].join(' ').toLowerCase();
}

export function Problems({ state, query }: ScreenProps): JSX.Element {
  const { value } = usePage('problems', state.revision);
  const matches = matcher(query.q);
  const found = value?.problems.filter((one) => matches(textOf(one))) ?? [];
  const ofSeverity = (wanted: string): Finding[] =>
    found.filter(({ severity }) => severity === wanted);
  const shown = query.show ? ofSeverity(query.show) : found;
  return (
    <div class="page">
      <div class="tools">
        <SearchBox label="Search problems" value={query.q} />
        <Filter
          value={query.show}
          choices={[
            [undefined, 'All', found.length],
            ['error', 'Errors', ofSeverity('error').length],
            ['warning', 'Warnings', ofSeverity('warning').length],
          ]}
        />
      </div>
      {value && (
        <section class="card" aria-label="Problems">
          {value.problems.length === 0 && (
            <None title="No problems" state={state}>
              Every object that Holdfast judges can be served as it is written.
            </None>
          )}
          {value.problems.length > 0 && shown.length === 0 && <Empty title="No problem matches" />}
          <LongList items={shown} first={100}>
            {problemRow}
          </LongList>
        </section>
      )}
      <Notes title="Not judged" notes={value?.notJudged ?? []} />
    </div>
  );
}
