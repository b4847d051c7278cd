import { Child } from '../child.ts';
import { eventually, Hopeless } from '../eventually.ts';
import { inRepository } from '../repository.ts';
import { request, type Reply } from '../traffic/request.ts';

export interface Sample {
  readonly name: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly value: number;
}

export interface ProcessOptions {
  /** Added last, so they win over the harness's own flags. */
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** An earlier release's command, in place of today's build. */
  readonly program?: string;
}

function parseMetrics(exposition: string): Sample[] {
  const lines = exposition.matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm);
  return [...lines].map(([, name = '', labelText = '', value]) => {
    const pairs = [...labelText.matchAll(/(\w+)="((?:[^"\\]|\\.)*)"/g)];
    const labels = Object.fromEntries(pairs.map(([, key = '', text = '']) => [key, text]));
    return { name, labels, value: Number(value) };
  });
}

function command(
  args: readonly string[],
  program = inRepository('dist/holdfast.js'),
): [string, ...string[]] {
  return [process.execPath, program, ...args];
}

/** Runs the built command to its end. */
export async function runHoldfast(
  args: readonly string[],
  env?: ProcessOptions['env'],
  program?: string,
): Promise<{ code: number | string; output: string }> {
  const child = new Child('holdfast', command(args, program), { env });
  return { code: await child.exited, output: child.log };
}

/** A long-lived `holdfast` subcommand with its health server. */
export class HoldfastProcess extends Child {
  constructor(
    subcommand: string,
    readonly healthPort: number,
    flags: readonly string[],
    { args = [], env, program }: ProcessOptions,
  ) {
    const words = [subcommand, '--listen', `127.0.0.1:${healthPort}`, ...flags, ...args];
    super(`${subcommand}:${healthPort}`, command(words, program), { env });
  }

  /** `/healthz`, `/readyz`, `/leaderz` or `/metrics`. */
  probe(path: string): Promise<Reply> {
    return request({ port: this.healthPort, path });
  }

  /** Waits for a probe to answer 200. Fails at once, with the log, if the process ends first. */
  async until(path: '/healthz' | '/readyz' | '/leaderz'): Promise<void> {
    await eventually(async () => {
      if (!this.running) throw new Hopeless(`Ended before ${path} passed.${this.tail()}`);
      const { status, body } = await this.probe(path);
      if (status !== 200) throw new Error(`${this.name}${path} answers ${status}: ${body}`);
      return true;
    });
  }

  async metrics(): Promise<Sample[]> {
    return parseMetrics((await this.probe('/metrics')).body);
  }

  /** The sum of the samples that have this name and these labels; undefined if there is none. */
  async metric(name: string, labels: Sample['labels'] = {}): Promise<number | undefined> {
    const samples = (await this.metrics()).filter(
      (sample) =>
        sample.name === name &&
        Object.entries(labels).every(([key, value]) => sample.labels[key] === value),
    );
    return samples.length > 0 ? samples.reduce((sum, { value }) => sum + value, 0) : undefined;
  }
}
