import { createServer } from 'node:https';
import { connect } from 'node:net';
import { WebSocketServer } from 'ws';
import * as env from '../../src/index.ts';

/** The Node `node`, whose stand-in for a kubelet takes the API server's port-forwards to loopback. */
export async function startKubelet(api: env.Api) {
  const forwards: string[] = [];
  const server = createServer(env.makeCertificate('node'));
  new WebSocketServer({ server }).on('connection', (socket, { url }) => {
    const { pathname, searchParams } = new URL(url, 'https://node');
    const port = Number(searchParams.get('port'));
    forwards.push(pathname.replace('/portForward/', ''));
    for (const channel of [0, 1]) socket.send(Buffer.of(channel, port & 0xff, port >> 8));
    const pod = connect(port, '127.0.0.1');
    pod.on('data', (chunk) => socket.send(Buffer.concat([Buffer.of(0), chunk])));
    pod.on('error', () => pod.destroy()).on('close', () => socket.close());
    socket.on('message', (message: Buffer) => pod.write(message.subarray(1)));
    socket.on('error', () => pod.destroy()).on('close', () => pod.destroy());
  });
  const port = await env.freePort();
  await env.listen(server, '127.0.0.1', port);

  const node = env.object('Node', 'node');
  await api.apply(node);
  await api.patchStatus(node, {
    addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
    daemonEndpoints: { kubeletEndpoint: { Port: port } },
  });

  async function runPod(name: string, containerPort: number, labels = {}) {
    const containers = [
      { name: 'main', image: 'holdfast', ports: [{ name: 'metrics', containerPort }] },
    ];
    const pod = env.object('Pod', name, {
      metadata: { labels },
      spec: { nodeName: 'node', containers },
    });
    await api.apply(pod);
    await api.patchStatus(pod, { phase: 'Running' });
  }
  return { forwards, runPod };
}
