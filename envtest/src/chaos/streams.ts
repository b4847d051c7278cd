import { createServer } from 'node:http2';
import { listen } from '../listening.ts';
import { place, type Endpoint } from '../traffic/backends.ts';
import { STREAMS } from './sites.ts';

const HUGE = Buffer.alloc(10 * 1024 * 1024);

/** A bystander's HTTP/2 pod. `/huge` has 10 MiB, and `/fail` is answered with 500. */
export async function startStreamsPod(): Promise<Endpoint> {
  const endpoint = place({});
  // Node counts what waits to be sent against a session's memory, and would refuse new streams.
  const server = createServer({ maxSessionMemory: 1_000 }, ({ url }, response) => {
    response.writeHead(url === '/fail' ? 500 : 200, { 'x-backend': STREAMS });
    response.end(url === '/huge' ? HUGE : '');
  });
  await listen(server, endpoint.address, endpoint.port);
  return endpoint;
}
