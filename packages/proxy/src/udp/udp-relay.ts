// The UDP relay's process. It takes its directory as an argument, serves what an agent last told it,
// and needs no agent to go on. Only an agent ends it, unless it has nothing to serve.
import { createServer, type Socket } from 'node:net';
import { listenPrivately } from '../admin/unix-socket.ts';
import { Queue } from '../haproxy/queue.ts';
import { onLines } from './lines.ts';
import { RELAY_SOCKET, type Request } from './protocol.ts';
import { Relay } from './relay/relay.ts';

const SWEEP_MS = 250;
const BIND_MS = 1_000;
/** The agent that started this relay may have died before it could connect. */
const ABANDONED_MS = 30_000;

const relay = new Relay();
const { enqueue } = new Queue();
const agents = new Set<Socket>();

function serve(agent: Socket): void {
  agents.add(agent.on('close', () => agents.delete(agent)));
  agent.on('error', () => agent.destroy());
  onLines(agent, (line) => {
    void enqueue(() => relay.answer(JSON.parse(line) as Request)).then((report) =>
      agent.write(`${JSON.stringify(report)}\n`),
    );
  });
}

// The agent finds the process by this directory.
process.chdir(process.argv[2] ?? '.');
void listenPrivately(createServer(serve), RELAY_SOCKET);
setInterval(() => relay.endSilentFlows(), SWEEP_MS);
setInterval(() => void enqueue(() => relay.bind()), BIND_MS);
setInterval(() => {
  if (agents.size === 0 && !relay.hasListeners) process.exit();
}, ABANDONED_MS);
