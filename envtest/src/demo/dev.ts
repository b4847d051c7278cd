// `make dev`, on the host's side: opens the doors, and runs the stack until interrupted.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { cleanUp, scratchDirectory } from '../clean-up.ts';
import { inRepository } from '../repository.ts';
import { PREFERRED_PORTS, relayTo, socketPath, type Door, type Doors } from './doors.ts';

async function open(path: string, preferredPort: number): Promise<number> {
  const relay = relayTo({ path }).unref();
  const bind = (port: number): Promise<unknown> =>
    once(relay.listen(port, '127.0.0.1'), 'listening');
  await bind(preferredPort).catch(() => bind(0));
  return (relay.address() as AddressInfo).port;
}

const directory = scratchDirectory('holdfast-dev');
const ports = { ...PREFERRED_PORTS };
for (const door of Object.keys(ports) as Door[]) {
  ports[door] = await open(socketPath(directory, door), ports[door]);
}

// The stack stops when its input closes, so it ends with this process however that ends.
const doors: Doors = { directory, ports };
const script = inRepository('envtest/src/demo/dev-stack.ts');
const stack = spawn(
  inRepository('scripts/isolated.sh'),
  [process.execPath, '--import', 'tsx', script, JSON.stringify(doors)],
  { stdio: ['pipe', 'inherit', 'inherit'], detached: true },
);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stack.stdin.end());

const [code] = (await once(stack, 'exit')) as [number | null];
await cleanUp();
process.exit(code ?? 1);
