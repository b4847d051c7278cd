import { nowSeconds } from '../../src/haproxy/logins/claims.ts';
import { cookieKey, Jar } from '../../src/haproxy/logins/cookies.ts';
import { Sessions } from '../../src/haproxy/logins/sessions.ts';

const ORIGIN = 'https://shop.test';
const OIDC = {
  id: '0123456789ab',
  issuer: 'https://id.test',
  clientId: 'shop',
  clientSecret: 'secret',
  salt: 'salt',
  scopes: [],
  sessionSeconds: 7200,
  claimsToHeaders: [],
  requireClaims: [],
};

test.each([
  ['its refresh', 3600, 3600],
  ['its end', 9000, 7200],
])('a session is remembered until %s', async (_, refreshIn, remembered) => {
  const now = nowSeconds();
  const session = { claims: { sub: 'ann' }, beganAt: now, refreshAt: now + refreshIn };
  const jar = new Jar(cookieKey(OIDC), new URL(ORIGIN), OIDC.id, '');
  const [cookies] = await jar.seal('session', session, now + OIDC.sessionSeconds);
  const sessions = new Sessions(OIDC, {}, { metadata: () => undefined }, () => undefined);
  const query = { action: 'session', origin: ORIGIN, cookies, claims: [] };
  const { expires } = await sessions.answer(query, { guarded: [], counted: [] });
  expect(expires).toBe(now + remembered);
});
