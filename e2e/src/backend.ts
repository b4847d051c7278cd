import { object } from '@holdfast/envtest';
import { apply, rolledOut, setting } from './cluster.ts';
import { restrictedPod } from './pods.ts';

// It stops listening the moment it is told to, with no preStop pause for the proxies to catch up.
// Its answer to /stream takes 300 ms, in two parts. It also answers raw TCP and UDP.
const ECHO_SERVER = `
  const server = require('node:http').createServer((request, response) => {
    const { url, headers } = request;
    const echo = JSON.stringify({ backend: process.env.ANSWER, path: url, headers });
    request.resume().on('end', () => {
      if (url !== '/stream') return response.end(echo);
      response.write(echo.slice(0, 20));
      setTimeout(() => response.end(echo.slice(20)), 300);
    });
  });
  server.listen(8080);
  require('node:net').createServer((socket) => socket.end('tcp ' + process.env.ANSWER)).listen(2222).unref();
  const udp = require('node:dgram').createSocket('udp4', (data, { port, address }) => udp.send('udp ' + data, port, address));
  udp.bind(5353).unref();
  process.on('SIGTERM', () => server.close());
`;

export interface BackendOptions {
  /** What replies give as their `backend`. By default, the namespace. A new one rolls the pods. */
  readonly answer?: string;
  readonly replicas?: number;
}

/** Deploys or updates the Service `web`, on port 80, and waits for its pods. */
export async function deployBackend(
  namespace: string,
  { answer = namespace, replicas = 1 }: BackendOptions = {},
): Promise<void> {
  const labels = { app: 'web' };
  const pod = restrictedPod({
    image: setting('E2E_IMAGE'),
    command: ['node', '--eval', ECHO_SERVER],
    env: [{ name: 'ANSWER', value: answer }],
    readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1, failureThreshold: 10 },
  });
  const template = { metadata: { labels }, spec: pod };
  await apply(
    object('Deployment', `${namespace}/web`, {
      spec: { replicas, selector: { matchLabels: labels }, template },
    }),
    object('Service', `${namespace}/web`, {
      spec: {
        selector: labels,
        ports: [
          { name: 'http', port: 80, targetPort: 8080 },
          { name: 'raw', port: 2222 },
          { name: 'udp', port: 5353, protocol: 'UDP' },
        ],
      },
    }),
  );
  await rolledOut(namespace, 'web');
}
