// The columns of the UDP table, which has a row for each contender.
import type { Measure } from './measures.ts';
import { mebibytes, whole } from './units.ts';

const microseconds = (milliseconds: number): string => `${whole(milliseconds * 1000)} µs`;

export const UDP_COLUMNS: readonly Pick<Measure, 'label' | 'show'>[] = [
  { label: 'Datagrams a second of one core', show: (read) => whole(read('perSecond')) },
  {
    label: 'Round trip',
    show: (read) => `${microseconds(read('median'))} (p99 ${microseconds(read('p99'))})`,
  },
  { label: 'With no proxy', show: (read) => microseconds(read('direct')) },
  { label: 'Memory', show: (read) => mebibytes(read('rss')) },
  { label: 'Core used', show: (read) => `${whole(100 * read('busy'))}%` },
];
