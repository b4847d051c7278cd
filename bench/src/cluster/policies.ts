// The RoutePolicies of the `limits`, `token` and `session` cases, and the credentials that pass them.
import * as env from '@holdfast/envtest';
import { loginIdOf } from '../../../packages/parser/src/route-policy/logins.ts';
import { cookieKey, Jar } from '../../../packages/proxy/src/haproxy/logins/cookies.ts';
import {
  ADDED_HEADER,
  ALLOWED_RANGES,
  GATEWAY,
  hostOf,
  standingName,
  type RouteStyle,
} from './routes.ts';

/** More than any load sends. */
const LIMIT = { requests: 1_000_000, per: '1s' };
const CLIENT = { id: 'bench', secret: 'a secret of the client' };
const USER = ADDED_HEADER.value;
const CLAIM_RULES = { claimsToHeaders: [{ claim: 'sub', header: ADDED_HEADER.name }] };

type Site = RouteStyle & { readonly api: env.Api };

/** The header with which a request for a route proves who sends it. */
export type Credentials = (name: string) => Promise<Record<string, string>>;

export function routePolicy(
  { namespace }: Site,
  kind: 'Gateway' | 'HTTPRoute',
  name: string,
  spec: object,
): env.KubeObject {
  const targetRefs = [{ group: 'gateway.networking.k8s.io', kind, name }];
  return env.object('RoutePolicy', `${namespace}/${name}`, { spec: { targetRefs, ...spec } });
}

export function limitsPolicy(site: Site, name: string, limit = LIMIT): env.KubeObject {
  const rateLimits = [{ ...limit, by: [{ address: {} }] }];
  return routePolicy(site, 'HTTPRoute', name, { addresses: { allow: ALLOWED_RANGES }, rateLimits });
}

async function requireToken(site: Site): Promise<Credentials> {
  const signer = await env.makeSigner('RS256');
  const providers = [{ issuer: env.TOKEN_ISSUER, jwks: { inline: env.keySet(signer) } }];
  await site.api.apply(
    routePolicy(site, 'Gateway', GATEWAY, { jwt: { providers, ...CLAIM_RULES } }),
  );
  const authorization = `Bearer ${await signer.sign({ sub: USER })}`;
  return () => Promise.resolve({ authorization });
}

/** The cookies are sealed here as a proxy would after a login, with an ID token of a usual size. */
async function requireSession(site: Site): Promise<Credentials> {
  const { api, namespace } = site;
  const issuer = `http://${standingName(0)}.${namespace}.svc`;
  const scopes = ['openid'];
  const oidc = { issuer, scopes, clientID: CLIENT.id, clientSecretRef: { name: GATEWAY } };
  const policy = routePolicy(site, 'Gateway', GATEWAY, { oidc: { ...oidc, ...CLAIM_RULES } });
  await api.apply(
    env.secret(`${namespace}/${GATEWAY}`, { 'client-secret': CLIENT.secret }),
    policy,
  );
  const { uid: salt } = (await api.get<{ metadata: { uid: string } }>(policy)).metadata;
  const key = cookieKey({ issuer, clientId: CLIENT.id, clientSecret: CLIENT.secret, salt });
  const now = Math.floor(Date.now() / 1000);
  const idToken = await (await env.makeSigner('RS256')).sign({ sub: USER });
  const session = { claims: { sub: USER }, scopes, beganAt: now, refreshAt: now + 3600, idToken };
  return async (name) => {
    const jar = new Jar(
      key,
      new URL(`http://${hostOf(name)}`),
      loginIdOf(`${namespace}/${GATEWAY}`),
      '',
    );
    const [cookie = ''] = (await jar.seal('session', session, now + 3600)) ?? [];
    return { cookie: cookie.replace(/;.*/, '') };
  };
}

/** Puts a login on the site's Gateway, if its shape has one. */
export async function requireLogin(site: Site): Promise<Credentials> {
  if (site.shape !== 'token' && site.shape !== 'session') return () => Promise.resolve({});
  env.onCleanUp(() => site.api.delete(`RoutePolicy/${site.namespace}/${GATEWAY}`));
  return site.shape === 'token' ? requireToken(site) : requireSession(site);
}
