// A real OpenID provider. Its login page takes any name, and that name is the user.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { exportJWK, generateKeyPair } from 'jose';
import type { Certificate } from '../certificates.ts';
import { listen, type Listening } from '../listening.ts';
import { place, type Endpoint } from './backends.ts';

export interface IssuerOptions {
  readonly url: string;
  readonly client: { readonly id: string; readonly secret: string };
  readonly redirectUris: readonly string[];
  readonly afterLogoutUris?: readonly string[];
  readonly tokenSeconds?: number;
  readonly tls?: Certificate;
}

export interface Issuer extends Endpoint, Listening {
  /** The type of each grant that it has given. */
  readonly grants: string[];
  /** By user. */
  readonly groups: Map<string, string[]>;
  /** By path, the status that it answers with in place of doing its work. The user's info is at `/me`. */
  readonly faults: Map<string, number>;
}

function withoutWarnings(): Disposable {
  const { warn } = console;
  console.warn = () => undefined;
  return { [Symbol.dispose]: () => (console.warn = warn) };
}

export async function startIssuer(options: IssuerOptions): Promise<Issuer> {
  // It warns of each setting that is not fit for production.
  using _quiet = withoutWarnings();
  const { default: Provider } = await import('oidc-provider');
  const { url, client, redirectUris, afterLogoutUris = [], tokenSeconds = 3600, tls } = options;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const groups = new Map<string, string[]>();
  const provider = new Provider(url, {
    clients: [
      {
        client_id: client.id,
        client_secret: client.secret,
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: [...redirectUris],
        post_logout_redirect_uris: [...afterLogoutUris],
      },
    ],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ['for tests'] },
    claims: { openid: ['sub'], email: ['email'], profile: ['groups'] },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: `${sub}@example.com`, groups: groups.get(sub) }),
    }),
    pkce: { required: () => true },
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    features: {
      revocation: { enabled: true, allowedPolicy: () => true },
      rpInitiatedLogout: {
        logoutSource(context, form) {
          context.body = `${form}<button form="op.logoutForm" name="logout" value="yes">Log out</button>`;
        },
      },
    },
    ttl: {
      AccessToken: tokenSeconds,
      IdToken: 3600,
      RefreshToken: 3600,
      Interaction: 600,
      Session: 3600,
      Grant: 3600,
    },
  });
  const grants: string[] = [];
  provider.on('grant.success', ({ oidc }) => grants.push(String(oidc.params?.grant_type)));
  const answer = provider.callback();
  const server = tls ? createSecureServer(tls) : createServer();
  const faults = new Map<string, number>();
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    const status = faults.get(request.url ?? '');
    if (!status) void answer(request, response);
    else response.writeHead(status, status === 401 ? { 'www-authenticate': 'Bearer' } : {}).end();
  });
  const { address, port } = place({});
  return { address, port, grants, groups, faults, ...(await listen(server, address, port)) };
}
