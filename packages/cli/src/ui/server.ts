import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describeError } from '@holdfast/telemetry/describe-error';
import { SCREENS, type Pages } from '@holdfast/web/api';
import { EXIT, ExitError } from '../exit.ts';
import { loadAssets, type Content } from './assets.ts';
import { refusalOf, SECURITY_HEADERS } from './guard.ts';

/** The table of routes names each row in sight when it asks for their plots. */
const MAX_HEADER_BYTES = 128 * 1024;

export type Handlers = { readonly [Name in keyof Pages]: (query: URLSearchParams) => Pages[Name] };

/** A handler cannot answer. The message is shown to the user. */
export class PageError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

interface Reply extends Content {
  readonly status: number;
}

function plain(status: number, text: string): Reply {
  return { status, type: 'text/plain; charset=utf-8', body: `${text}\n` };
}

function reply(
  request: IncomingMessage,
  handlers: Handlers,
  assets: ReadonlyMap<string, Content>,
): Reply {
  const refusal = refusalOf(request);
  if (refusal) return plain(refusal.status, refusal.why);

  const [, path = '', search] = /^([^?]*)(.*)$/s.exec(request.url ?? '') ?? [];
  const isScreen = path === '/' || SCREENS.some((screen) => path === `/${screen}`);
  const asset = assets.get(isScreen ? '/index.html' : path);
  if (asset) return { status: 200, ...asset };

  const [, handler] = Object.entries(handlers).find(([name]) => path === `/api/${name}`) ?? [];
  if (!handler) return plain(404, 'There is no such page.');
  try {
    const body = JSON.stringify(handler(new URLSearchParams(search)));
    return { status: 200, type: 'application/json', body };
  } catch (error) {
    return plain(error instanceof PageError ? error.status : 500, describeError(error));
  }
}

/** Serves the front end and its pages of data on 127.0.0.1, until disposed. */
export async function serveView(
  port: number,
  handlers: Handlers,
): Promise<Disposable & { readonly url: string }> {
  const assets = await loadAssets();
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, (request, response) => {
    const { status, type, body } = reply(request, handlers, assets);
    response.writeHead(status, { ...SECURITY_HEADERS, 'content-type': type }).end(body);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((cause: unknown) => {
    throw new ExitError(EXIT.failure, 'cannot listen; choose another port with --port', { cause });
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
