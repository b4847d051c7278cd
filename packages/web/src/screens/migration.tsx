import type { Migration as Report, Verdict } from '@holdfast/model';
import type { JSX } from 'preact';
import { usePage } from '../data.ts';
import {
  Badge,
  Card,
  Empty,
  Filter,
  LongList,
  None,
  Notes,
  Prose,
  SearchBox,
  Status,
  type ScreenProps,
  type Tone,
} from '../parts/basics.tsx';
import { FilePosition, ObjectLink } from '../parts/problem.tsx';
import { matcher } from '../search.ts';
import { count, describeObject, number } from '../words.ts';

/** From the worst. */
const VERDICTS: Readonly<Record<Verdict, { readonly label: string; readonly tone: Tone }>> = {
  closed: { label: 'Would be closed', tone: 'bad' },
  unjudged: { label: 'Cannot be judged', tone: 'muted' },
  differs: { label: 'Differs', tone: 'warn' },
  same: { label: 'Behaves the same', tone: 'good' },
};
const ORDER = Object.keys(VERDICTS) as Verdict[];

function worstFirst<T extends { readonly verdict: Verdict }>(all: readonly T[]): T[] {
  return all.toSorted((a, b) => ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict));
}

function textOf({ object, findings }: Report): string {
  return [describeObject(object), ...findings.map(({ key }) => key)].join(' ').toLowerCase();
}

function ingressRow({ object, verdict, findings, file, line }: Report): JSX.Element {
  return (
    <li class="problem" key={describeObject(object)}>
      <div class="about">
        <ObjectLink object={object} />
        <Badge tone={VERDICTS[verdict].tone}>{VERDICTS[verdict].label}</Badge>
        <FilePosition file={file} line={line} />
      </div>
      <ul class="remarks">
        {findings.length === 0 && (
          <li class="muted">{object.kind === 'Ingress' ? 'No annotations' : 'No entries'}</li>
        )}
        {worstFirst(findings).map((remark, index) => (
          <li key={index}>
            <Status tone={VERDICTS[remark.verdict].tone}>{remark.verdict}</Status>
            <span class="mono">{remark.key}</span>
            <span>
              <Prose text={remark.detail} />
            </span>
          </li>
        ))}
      </ul>
    </li>
  );
}

function Summary({ all }: { readonly all: readonly Report[] }): JSX.Element {
  const amountOf = (wanted: Verdict): number =>
    all.filter(({ verdict }) => verdict === wanted).length;
  const total = all.every(({ object }) => object.kind === 'Ingress')
    ? count(all.length, 'Ingress', 'Ingresses')
    : count(all.length, 'object');
  return (
    <Card title="Compared with ingress-nginx">
      <div class="summary">
        <p>
          <strong>{number(amountOf('same'))}</strong> of {total} can move with no change in
          behaviour.
        </p>
        <div class="meter" aria-hidden>
          {ORDER.filter(amountOf)
            .reverse()
            .map((verdict) => (
              <i
                key={verdict}
                class={VERDICTS[verdict].tone}
                style={{ flexGrow: amountOf(verdict) }}
              />
            ))}
        </div>
      </div>
    </Card>
  );
}

export function Migration({ state, query }: ScreenProps): JSX.Element {
  const { value } = usePage('migration', state.revision);
  if (!value) return <div class="page" />;
  const matches = matcher(query.q);
  const found = worstFirst(value.migration.filter((one) => matches(textOf(one))));
  const withVerdict = (wanted: string): Report[] =>
    found.filter(({ verdict }) => verdict === wanted);
  const shown = query.show ? withVerdict(query.show) : found;
  return (
    <div class="page">
      {value.migration.length === 0 ? (
        <section class="card">
          <None title="Nothing to migrate" state={state}>
            No Ingress has annotations of ingress-nginx or belongs to an adopted class. To judge a
            class before you adopt it, add <code>--adopt-nginx-class nginx</code>.
          </None>
        </section>
      ) : (
        <>
          <Summary all={value.migration} />
          <div class="tools">
            <SearchBox label="Search Ingresses and annotations" value={query.q} />
            <Filter
              value={query.show}
              choices={[
                [undefined, 'All', found.length],
                ...ORDER.map((one) => [one, VERDICTS[one].label, withVerdict(one).length] as const),
              ]}
            />
          </div>
          <section class="card" aria-label="Ingresses">
            {shown.length === 0 && <Empty title="No Ingress matches" />}
            <LongList items={shown} first={100}>
              {ingressRow}
            </LongList>
          </section>
        </>
      )}
      <Notes title="Not judged" notes={value.notJudged} />
    </div>
  );
}
