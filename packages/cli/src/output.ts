export type Format = 'text' | 'json';

/** Names and messages come from other people's objects, and must not steer the terminal. */
export function printable(line: string): string {
  return line.replace(
    /\p{Cc}/gu,
    (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** Resolves once a slow reader has taken it all, or has gone away as `head` does. */
export function write(text: string): Promise<void> {
  if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', () => undefined);
  return new Promise((resolve, reject) => {
    process.stdout.write(`${text}\n`, (error?: NodeJS.ErrnoException | null) => {
      if (error && !['EPIPE', 'ERR_STREAM_DESTROYED'].includes(error.code ?? '')) reject(error);
      else resolve();
    });
  });
}

export function print<T>(
  format: Format,
  result: T,
  toLines: (result: T) => readonly string[],
): Promise<void> {
  return write(
    format === 'json' ? JSON.stringify(result, null, 2) : toLines(result).map(printable).join('\n'),
  );
}

export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, cell] of row.slice(0, -1).entries())
      widths[index] = Math.max(widths[index] ?? 0, cell.length);
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** Joins those that have any lines, with an empty line between two. */
export function paragraphs(...all: readonly (readonly string[])[]): string[] {
  return all.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1);
}

export function titled(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${line}`)] : [];
}
