import { createServer } from 'node:http';
import { SignJWT, UnsecuredJWT } from 'jose';
import * as env from '../../src/index.ts';
import { bearer, withHeaders, world } from './fixture.ts';

const now = () => Math.floor(Date.now() / 1000);
const keysMap = (...signers) =>
  env.object('ConfigMap', 'keys', { data: { 'jwks.json': env.keySet(...signers) } });
const inline = (signer, more = {}) => ({
  jwt: {
    providers: [
      { issuer: env.TOKEN_ISSUER, audiences: ['shop'], jwks: { inline: env.keySet(signer) } },
    ],
    ...more,
  },
});

/** Twice, since a token that has been seen takes another way through HAProxy. */
async function ask(url, extras) {
  const [first, second] = [
    await world.proxy.request(url, extras),
    await world.proxy.request(url, extras),
  ];
  const essence = ({ status, echo }) => ({ status, ...echo?.headers, 'x-request-id': '' });
  expect(essence(second)).toEqual(essence(first));
  return second;
}

export function describeTokens() {
  let signer;
  beforeAll(async () => void (signer = await env.makeSigner()));

  test('RSA, ECDSA and EdDSA keys admit, and their rotation reloads nothing', async () => {
    const signers = await Promise.all(
      ['RS256', 'PS384', 'ES512', 'EdDSA'].map((alg) => env.makeSigner(alg)),
    );
    const providers = [{ issuer: env.TOKEN_ISSUER, jwks: { configMapRef: { name: 'keys' } } }];
    await world.protect('keys', { jwt: { providers } }, keysMap(...signers));
    const workers = world.proxy.haproxyPids();
    const tokens = await Promise.all(signers.map((one) => one.sign()));
    for (const token of tokens) expect((await ask('keys.test', bearer(token))).status).toBe(200);
    await world.api.apply(keysMap(signer));
    await world.proxy.serves('keys.test', 200, bearer(await signer.sign()));
    for (const token of tokens) expect(await world.status('keys.test', bearer(token))).toBe(401);
    expect(world.proxy.haproxyPids()).toEqual(workers);
  });

  test('a token that is missing, expired, unsigned, wrongly signed or for another is refused', async () => {
    await world.protect('strict', inline(signer));
    const claims = { iss: env.TOKEN_ISSUER, aud: 'shop', sub: 'ann' };
    const good = await signer.sign();
    const [head, , signature] = good.split('.');
    const bad = {
      expired: await signer.sign({ exp: now() - 7 }),
      early: await signer.sign({ nbf: now() + 600 }),
      unsigned: new UnsecuredJWT(claims).encode(),
      'of another key': await (await env.makeSigner()).sign(),
      'signed with the public key': await new SignJWT(claims)
        .setProtectedHeader({ alg: 'HS256', kid: 'ES256' })
        .sign(Buffer.from(JSON.stringify(signer.jwk))),
      altered: [
        head,
        Buffer.from(JSON.stringify({ ...claims, sub: 'root' })).toString('base64url'),
        signature,
      ].join('.'),
      'of another issuer': await signer.sign({ iss: `${env.TOKEN_ISSUER}/` }),
      'for another audience': await signer.sign({ aud: 'bank' }),
      nonsense: 'a.b.c',
    };
    expect((await ask('strict.test', bearer(good))).status).toBe(200);
    for (const [name, token] of Object.entries(bad))
      expect([name, await ask('strict.test', bearer(token))]).toMatchObject([
        name,
        { status: 401, headers: { 'www-authenticate': 'Bearer error="invalid_token"' } },
      ]);
    expect(await ask('strict.test')).toMatchObject({
      status: 401,
      headers: { 'www-authenticate': 'Bearer' },
    });
    expect(
      (
        await ask(
          'strict.test',
          withHeaders({ authorization: [`Bearer ${good}`, `Bearer ${bad.altered}`] }),
        )
      ).status,
    ).toBe(401);
  });

  test('clocks may differ by five seconds, and a token that has been seen still expires', async () => {
    await world.protect('brief', inline(signer));
    const token = await signer.sign({ exp: now() - 1 });
    expect((await ask('brief.test', bearer(token))).status).toBe(200);
    await env.eventually(async () => (await world.status('brief.test', bearer(token))) === 401, {
      timeout: 10_000,
    });
  });

  test('a claim stays in its header when an auth server could have set that too, and did not', async () => {
    const forwardAuth = { backendRef: { name: 'web', port: 80 }, copyHeaders: ['x-user'] };
    const jwt = inline(signer, { claimsToHeaders: [{ claim: 'sub', header: 'x-user' }] });
    await world.protect('twice', { ...jwt, forwardAuth });
    const headers = { ...bearer(await signer.sign({ sub: 'ann' })).headers, 'x-user': 'root' };
    expect((await ask('twice.test', { headers })).echo.headers['x-user']).toBe('ann');
  });

  test("claims become headers that the client cannot forge, and one route's yes is not another's", async () => {
    const claimsToHeaders = [
      { claim: 'sub', header: 'x-user' },
      { claim: 'realm.roles', header: 'x-roles' },
      { claim: 'absent', header: 'x-absent' },
    ];
    await world.protect('claims', inline(signer, { claimsToHeaders }));
    await world.protect(
      'staff',
      inline(signer, { requireClaims: [{ claim: 'realm.roles', anyOf: ['staff'] }] }),
    );
    const token = await signer.sign({ sub: 'ann\r\nx-admin: 1', realm: { roles: ['a', 'b'] } });
    const lookalikes = [{ x_user: 'root' }, { 'x.user': 'root' }];
    for (const forged of [{ 'x-user': 'root', 'x-absent': 'root' }, ...lookalikes]) {
      const { echo } = await ask('claims.test', bearer(token, forged));
      expect(echo.headers).toMatchObject({ 'x-user': 'ann%0D%0Ax-admin: 1', 'x-roles': 'a,b' });
      expect(JSON.stringify(echo.headers)).not.toContain('root');
    }
    expect((await ask('staff.test', bearer(token))).status).toBe(403);
    expect(
      (await ask('staff.test', bearer(await signer.sign({ realm: { roles: ['staff'] } })))).status,
    ).toBe(200);
  });

  test.each([
    [{ header: 'x-token' }, (token) => ({ 'x-token': token })],
    [{ cookie: 'token' }, (token) => ({ cookie: `a=b; token=${token}` })],
    [{ cookie: 'quoted' }, (token) => ({ cookie: `quoted="${token}"` })],
  ])('tokenFrom %j', async (tokenFrom, headersOf) => {
    await world.protect('from', inline(signer, { tokenFrom }));
    const token = await signer.sign();
    expect((await ask('from.test', withHeaders(headersOf(token)))).status).toBe(200);
    expect((await ask('from.test', bearer(token))).status).toBe(401);
  });

  test.each(['url', 'discovery'])(
    'keys by %s rotate, and outlive their issuer and the proxy',
    async (way) => {
      const issuer = `http://${way}.default.svc`;
      let keys = env.keySet(signer);
      const server = createServer(({ url }, response) => {
        response.setHeader('content-type', 'application/json');
        response.end(
          url === '/keys' ? keys : JSON.stringify({ issuer, jwks_uri: `${issuer}/keys` }),
        );
      });
      const place = env.place({});
      const listening = await env.listen(server, place.address, place.port);
      const providers = [{ issuer, jwks: way === 'url' ? { url: `${issuer}/keys` } : undefined }];
      await world.protect(way, { jwt: { providers } }, env.serviceFor(way, place));
      const workers = world.proxy.haproxyPids();
      expect(await world.status(`${way}.test`, bearer(await signer.sign({ iss: issuer })))).toBe(
        200,
      );

      const next = await env.makeSigner('ES256', 'next');
      keys = env.keySet(next);
      const signed = async (sub) => bearer(await next.sign({ iss: issuer, sub }));
      await world.proxy.serves(`${way}.test`, 200, await signed('first'));
      expect(
        await world.status(`${way}.test`, bearer(await signer.sign({ iss: issuer, sub: 'late' }))),
      ).toBe(401);
      expect(world.proxy.haproxyPids()).toEqual(workers);

      await listening.stop();
      expect(await world.status(`${way}.test`, await signed('second'))).toBe(200);
      await world.proxy.killHaproxy();
      await world.proxy.restart();
      await world.proxy.until('/readyz');
      await world.proxy.serves(`${way}.test`, 200, await signed('third'));
    },
  );

  test('an issuer whose keys have never been had admits nobody', async () => {
    const issuer = 'http://silent.default.svc';
    await world.protect(
      'silent',
      { jwt: { providers: [{ issuer }] } },
      env.serviceFor('silent', env.place({})),
    );
    expect(await world.status('silent.test', bearer(await signer.sign({ iss: issuer })))).toBe(503);
  });

  test('a required claim cannot be false, a header takes the first of its claims, and one too large gets 431', async () => {
    const claimsToHeaders = ['email', 'name', 'phone'].map((claim) => ({
      claim,
      header: 'x-user',
    }));
    await world.protect(
      'verified',
      inline(signer, { claimsToHeaders, requireClaims: [{ claim: 'verified' }] }),
    );
    const reply = async (claims) =>
      ask('verified.test', bearer(await signer.sign({ verified: true, ...claims })));
    for (const verified of [false, {}, [null], [[]]])
      expect((await reply({ verified })).status).toBe(403);
    expect((await reply({ name: 'Ann' })).echo.headers['x-user']).toBe('Ann');
    expect(await reply({ name: '\u007f'.repeat(8000) })).toMatchObject({
      status: 431,
      body: expect.stringContaining('headerBufferBytes'),
    });
  });
}
