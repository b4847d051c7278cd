// docs/performance.md, and the results and charts beside it.
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { inRepository } from '@holdfast/envtest';
import { format, resolveConfig } from 'prettier';
import { resultsSchema, type Results } from '../results.ts';
import { tables } from './tables.ts';

const PAGE = inRepository('docs/performance.md');
const FOLDER = inRepository('docs/performance');
const RESULTS = `${FOLDER}/results.json`;

async function pretty(filepath: string, text: string): Promise<string> {
  return format(text, { ...(await resolveConfig(filepath)), filepath });
}

/** Replaces what stands between `<!-- name -->` and `<!-- /name -->`. */
function fill(page: string, name: string, content: string): string {
  const [open, close] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
  const [start, end] = [page.indexOf(open), page.indexOf(close)];
  if (start < 0 || end < start) throw new Error(`The page has no ${open} before a ${close}.`);
  return `${page.slice(0, start)}${open}\n\n${content}\n\n${page.slice(end)}`;
}

export async function loadResults(): Promise<Results | undefined> {
  if (!existsSync(RESULTS)) return undefined;
  return resultsSchema.parse(JSON.parse(await readFile(RESULTS, 'utf8')));
}

export async function saveResults(results: Results): Promise<void> {
  const rounded = (_key: string, value: unknown): unknown =>
    typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(5)) : value;
  await mkdir(FOLDER, { recursive: true });
  await writeFile(RESULTS, await pretty(RESULTS, JSON.stringify(results, rounded)));
}

export function asText(results: Results): Promise<string> {
  return pretty(PAGE, Object.values(tables(results)).filter(Boolean).join('\n\n'));
}

export async function writePage(results: Results): Promise<void> {
  // Loaded late, so that the process that makes the load stays small.
  const { charts } = await import('./charts.ts');
  let page = await readFile(PAGE, 'utf8');
  for (const [name, table] of Object.entries(tables(results))) page = fill(page, name, table);
  for (const [name, svg] of Object.entries(charts(results.results))) {
    const file = `${FOLDER}/${name}.svg`;
    await (svg ? writeFile(file, svg) : rm(file, { force: true }));
    const image = `![A chart of ${name}; the tables have its figures](performance/${name}.svg)`;
    page = fill(page, `${name} chart`, svg ? image : '');
  }
  await writeFile(PAGE, await pretty(PAGE, page));
}
