// The small pieces that every screen is made of.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { State } from '../api.ts';
import { amend, type Query } from '../location.ts';
import { number, qualifiedName, type Named } from '../words.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'accent' | 'muted';

export interface ScreenProps {
  readonly state: State;
  readonly query: Query;
}

interface Parent {
  readonly children?: ComponentChildren;
}

export function Badge({ tone, children }: Parent & { readonly tone: Tone }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** A state in words, after a dot in its colour. */
export function Status({ tone, children }: Parent & { readonly tone: Tone }): JSX.Element {
  return (
    <span class="status">
      <i class={tone} />
      {children}
    </span>
  );
}

export function ObjectName({ object }: { readonly object: Named }): JSX.Element {
  return (
    <span class="object">
      <span class="muted">{object.kind}</span> {qualifiedName(object)}
    </span>
  );
}

/** Messages put commands and fields between backticks. */
export function Prose({ text }: { readonly text: string }): JSX.Element {
  const parts = text.split(/`([^`]+)`/);
  return <>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

interface CardProps extends Parent {
  readonly title: string;
  readonly aside?: ComponentChildren;
}

export function Card({ title, aside, children }: CardProps): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <span class="muted">{aside}</span>
      </header>
      {children}
    </section>
  );
}

export function Empty({ title, children }: Parent & { readonly title: string }): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

/** Whether every kind has been listed. Until then, to have seen none of something means nothing. */
export function isWhole({ revision, troubles }: State): boolean {
  return revision !== undefined && !troubles.some(({ type }) => type === 'unlisted');
}

/** Says that there is none of something, if that is known. */
export function None(
  props: Parent & { readonly title: string; readonly state: State },
): JSX.Element {
  return isWhole(props.state) ? (
    <Empty title={props.title}>{props.children}</Empty>
  ) : (
    <Empty title="Not known yet">Not all objects have been read.</Empty>
  );
}

export function Notes(props: {
  readonly title: string;
  readonly notes: readonly string[];
}): JSX.Element | null {
  if (props.notes.length === 0) return null;
  return (
    <Card title={props.title}>
      <ul class="rows notes">
        {props.notes.map((note) => (
          <li key={note}>
            <Prose text={note} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** Edits the address's `q`. */
export function SearchBox(props: { readonly label: string; readonly value?: string }): JSX.Element {
  return (
    <label class="search">
      <input
        type="search"
        aria-label={props.label}
        placeholder={props.label}
        value={props.value ?? ''}
        spellcheck={false}
        autocomplete="off"
        onInput={({ currentTarget }) => amend({ q: currentTarget.value })}
      />
      <kbd>/</kbd>
    </label>
  );
}

interface FilterProps {
  readonly value: string | undefined;
  readonly choices: readonly (readonly [value: string | undefined, label: string, count: number])[];
}

/** Edits the address's `show`. */
export function Filter({ value, choices }: FilterProps): JSX.Element {
  return (
    <div class="filter" role="group" aria-label="Show">
      {choices.map(([show, label, count]) => (
        <button key={label} aria-pressed={show === value} onClick={() => amend({ show })}>
          {label} <span class="muted">{number(count)}</span>
        </button>
      ))}
    </div>
  );
}

interface ListProps<T> {
  readonly items: readonly T[];
  /** How many are drawn at first. Each press of the button adds a hundred. */
  readonly first: number;
  readonly children: (item: T) => JSX.Element;
}

export function LongList<T>({ items, first, children }: ListProps<T>): JSX.Element {
  const [limit, setLimit] = useState(first);
  return (
    <ul class="rows">
      {items.slice(0, limit).map(children)}
      {items.length > limit && (
        <li class="more">
          <button onClick={() => setLimit(limit + 100)}>
            Show more ({number(items.length - limit)} left)
          </button>
        </li>
      )}
    </ul>
  );
}
