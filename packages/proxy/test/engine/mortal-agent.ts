// A data plane in a process of its own, for tests to kill. It takes the path of a JSON file.
import { readFileSync } from 'node:fs';
import { createLogger } from '@holdfast/telemetry';
import { Registry } from 'prom-client';
import { DataPlane } from '../../src/haproxy/data-plane.ts';

const { stateDir, ports, rounds } = JSON.parse(readFileSync(process.argv[2]!, 'utf8'));
const plane = new DataPlane({
  stateDir,
  threads: 2,
  tickMs: 20,
  portMap: new Map(ports),
  logger: createLogger({ level: 'warn', format: 'json', stream: process.stderr }),
  registry: new Registry(),
});
for (const changes of rounds) await plane.apply(changes);
console.log('live');
await plane.run(new AbortController().signal);
