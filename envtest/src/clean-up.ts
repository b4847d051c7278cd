import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

type Step = () => unknown;
type Hook = (run: () => Promise<void> | void) => void;

const steps: Step[] = [];

/** Everything that the harness starts registers its end here. A step may run after a manual stop. */
export function onCleanUp(step: Step): void {
  steps.push(step);
}

async function unwindTo(depth: number): Promise<void> {
  const errors: unknown[] = [];
  for (const step of steps.splice(depth).reverse()) {
    try {
      await step();
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw new AggregateError(errors, `Clean-up failed: ${errors.join('; ')}`);
}

/** Stops everything that was started, newest first. */
export function cleanUp(): Promise<void> {
  return unwindTo(0);
}

/** Runs `work`, then stops what it started. */
export async function withCleanUp<T>(work: () => Promise<T>): Promise<T> {
  const depth = steps.length;
  try {
    return await work();
  } finally {
    await unwindTo(depth);
  }
}

/**
 * Call once at the top of a test file. What a test or a `beforeEach` starts ends with that test;
 * what a `beforeAll` starts ends with the file.
 */
export function useCleanUp(): void {
  const jest = globalThis as unknown as Record<'beforeEach' | 'afterEach' | 'afterAll', Hook>;
  let depth = 0;
  jest.beforeEach(() => void (depth = steps.length));
  jest.afterEach(() => unwindTo(depth));
  jest.afterAll(cleanUp);
}

export function scratchDirectory(purpose: string): string {
  const path = mkdtempSync(join(tmpdir(), `${purpose}-`));
  onCleanUp(() => rm(path, { recursive: true, force: true, maxRetries: 3 }));
  return path;
}
