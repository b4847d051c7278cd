/** How one object stands, as of the last look at it. */
export interface Progress {
  readonly state: 'waiting' | 'done' | 'failed';
  readonly message: string;
}

export const waiting = (message: string): Progress => ({ state: 'waiting', message });
export const done = (message: string): Progress => ({ state: 'done', message });
export const failed = (message: string): Progress => ({ state: 'failed', message });
