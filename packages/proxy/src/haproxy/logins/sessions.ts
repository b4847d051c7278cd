// A browser's session, from its first request to its logout. All of it is in the browser's cookies:
//
//   GET /cart             no session: 302 to the issuer, and a cookie for this attempt
//   GET /oauth2/callback  the attempt's cookie and the issuer's code: 302 to /cart, and the session
//   GET /cart             admitted; first 307 to /cart and a new cookie, if the tokens had to be refreshed
//   GET /oauth2/logout    the host's sessions are removed: 302 to the issuer's own logout
import { hash } from 'node:crypto';
import type { Oidc, Reach } from '@holdfast/config';
import type { Revealed } from '../helper/protocol.ts';
import { digest } from '../names.ts';
import { admit, claimAt, meets, narrowed, nowSeconds, type Admission } from './claims.ts';
import { cookieKey, Jar } from './cookies.ts';
import { describeFailure, type Issuers } from './issuers.ts';
import { MAX_ANSWER_LENGTH, plainText, type Answer, type Query } from './messages.ts';
import {
  isDenial,
  RelyingParty,
  type Attempt,
  type Grant,
  type Refreshed,
} from './relying-party.ts';

const SESSION = 'session';
const ATTEMPT = 'attempt-';
const ATTEMPT_SECONDS = 900;
/** Each tab that waits at the issuer has an attempt. More of the earlier ones would crowd the request's headers. */
const EARLIER_ATTEMPTS_LENGTH = 5_500;
/** An attempt holds a URL of up to this length. A longer one has a cookie of its own, which only the latest keeps. */
const MAX_TARGET_LENGTH = 1024;
const LONG_TARGET = 'target';
/** As it stands in an answer, beside the rest of a redirect. */
const MAX_ENCODED_TARGET = MAX_ANSWER_LENGTH - 1_000;
/** Requests that were already on their way with the old cookie get the same new one. */
const REFRESH_SHARED_MS = 30_000;
const REPORT_EVERY_MS = 10_000;

const UNKNOWN: Answer = { status: 401, headers: [['www-authenticate', 'Bearer']] };
const UNAVAILABLE = plainText(503, 'The identity provider cannot be used just now.');

interface Session extends Grant {
  /** Not its end, so that a shorter lifetime acts on the sessions that exist. */
  readonly beganAt: number;
  /** Those that its login asked for. */
  readonly scopes?: readonly string[];
  /** The claims that the policy named when the issuer was last asked. */
  readonly sought?: readonly string[];
  /** The claims that its routes' rate limits count by. Each route that adds one has the issuer asked again. */
  readonly countedBy?: readonly string[];
}

interface Visit extends Omit<Query, 'cookies'> {
  readonly jar: Jar;
}

class TooLarge extends Error {}

function redirect(location: string, cookies: readonly string[]): Answer {
  return {
    status: 302,
    headers: [
      ['location', location],
      ['cache-control', 'no-store'],
    ],
    cookies,
  };
}

function withClaimsOf(visit: Visit, earlier: readonly string[] = []): string[] {
  return [...new Set([...earlier, ...visit.claims])];
}

function attemptName(state: string): string {
  return ATTEMPT + hash('sha256', state).slice(0, 12);
}

/** The oldest of those that were sent, for which there is no room. */
function staleAttempts(jar: Jar): string[] {
  const newestFirst = jar.names.filter((name) => name.startsWith(ATTEMPT)).reverse();
  let length = 0;
  return newestFirst.filter((name) => (length += jar.lengthOf(name)) > EARLIER_ATTEMPTS_LENGTH);
}

export class Sessions {
  readonly #party: RelyingParty;
  readonly #key: Uint8Array;
  /** The claims that the policy names. */
  readonly #named: readonly string[];
  readonly #rulesDigest: string;
  /** By refresh token. An issuer that rotates them takes a second use of one for a theft. */
  readonly #refreshes = new Map<string, Promise<Refreshed | undefined>>();
  #reportedAt = -Infinity;

  constructor(
    private readonly oidc: Revealed<Oidc>,
    reach: Reach,
    issuers: Issuers,
    private readonly report: (problem: string) => void,
  ) {
    this.#party = new RelyingParty(oidc, reach, issuers);
    this.#key = cookieKey(oidc);
    const rules = [...oidc.claimsToHeaders, ...oidc.requireClaims];
    this.#named = [...new Set(rules.map(({ claim }) => claim))];
    this.#rulesDigest = digest(JSON.stringify(rules));
  }

  async answer(query: Query, terms: Omit<Admission, 'rules'>): Promise<Answer> {
    const jar = new Jar(this.#key, new URL(query.origin), this.oidc.id, query.cookies);
    const visit = { ...query, jar };
    try {
      if (query.action === 'login') return await this.#begin(visit);
      if (query.action === 'callback') return await this.#finish(visit);
      if (query.action === 'logout') return await this.#logOut(visit);
      return await this.#judge(visit, { ...terms, rules: this.oidc });
    } catch (error) {
      this.#note(error);
      if (error instanceof TooLarge)
        return plainText(500, "The identity provider's tokens are too large for a cookie.");
      if (isDenial(error)) return plainText(403, 'The identity provider has refused the login.');
      return UNAVAILABLE;
    }
  }

  async #judge(visit: Visit, admission: Admission): Promise<Answer> {
    let session = await this.#sessionIn(visit.jar);
    if (!session) return UNKNOWN;
    let cookies: string[] | undefined;
    if (this.#needsRefresh(session, visit)) {
      session = { ...session, countedBy: withClaimsOf(visit, session.countedBy) };
      const refreshed = await this.#refresh(session);
      if (!refreshed || (!refreshed.failure && this.#isNarrowedForOthers(refreshed.grant)))
        return { ...UNKNOWN, cookies: visit.jar.remove(SESSION) };
      session = { ...session, ...refreshed.grant, sought: this.#named };
      cookies = await this.#keep(session, visit);
      if (refreshed.failure) {
        this.#note(refreshed.failure);
        return { ...UNAVAILABLE, cookies };
      }
    }
    const { claims, accessToken, refreshAt } = session;
    if (!meets(claims, this.oidc))
      return { ...plainText(403, 'You are logged in, but have no access to this.'), cookies };
    // Nothing else can end a session, and a changed policy has another id, so it is remembered until then.
    const answer = admit(claims, admission, Math.min(refreshAt, this.#endOf(session)));
    const bearer = this.oidc.forwardsAccessToken
      ? [['authorization', `Bearer ${accessToken}`] as const]
      : [];
    // An answer with a new cookie must not be remembered under the old one.
    const expires = cookies ? undefined : answer.expires;
    return { ...answer, headers: [...(answer.headers ?? []), ...bearer], cookies, expires };
  }

  /** No refresh brings a scope that the policy has gained, so for that the user logs in again. */
  async #sessionIn(jar: Jar): Promise<Session | undefined> {
    const session = await jar.open<Session>(SESSION);
    if (!session || this.#endOf(session) <= nowSeconds()) return undefined;
    return this.oidc.scopes.every((scope) => session.scopes?.includes(scope)) ? session : undefined;
  }

  /** Also if the policy has come to want what the session was not made with. */
  #needsRefresh(session: Session, visit: Visit): boolean {
    const { refreshAt, refreshToken, accessToken, claims, sought, countedBy } = session;
    const lacksAny = (names: readonly string[], asked: readonly string[] = []): boolean =>
      names.some((name) => !asked.includes(name) && claimAt(claims, name) === undefined);
    return (
      refreshAt <= nowSeconds() ||
      (this.oidc.forwardsAccessToken && !accessToken) ||
      this.#isNarrowedForOthers(session) ||
      lacksAny(this.#named, sought) ||
      // A new login forgets other routes' claims, so two routes would log the user out in turn.
      (refreshToken !== undefined && lacksAny(visit.claims, countedBy))
    );
  }

  /** Its lists may then lack values that the policy now asks for. */
  #isNarrowedForOthers({ narrowedFor }: Grant): boolean {
    return narrowedFor !== undefined && narrowedFor !== this.#rulesDigest;
  }

  async #begin({ origin, target, jar, claims }: Visit): Promise<Answer> {
    const { url, attempt } = await this.#party.begin(new URL(this.oidc.callbackPath, origin).href);
    const back =
      [target, target.replace(/\?.*/, '')].find(({ length }) => length <= MAX_TARGET_LENGTH) ?? '/';
    const { state } = attempt;
    const endsAt = nowSeconds() + ATTEMPT_SECONDS;
    const kept = await jar.seal(attemptName(state), { ...attempt, back, claims }, endsAt);
    const isLong = back !== target && encodeURIComponent(target).length <= MAX_ENCODED_TARGET;
    const long = isLong ? await jar.seal(LONG_TARGET, { state, target }, endsAt) : [];
    const removals = staleAttempts(jar).flatMap((name) => jar.remove(name));
    return redirect(url.href, [...(kept ?? []), ...(long ?? []), ...removals]);
  }

  async #finish(visit: Visit): Promise<Answer> {
    const { origin, target, jar } = visit;
    const callback = new URL(this.oidc.callbackPath + target.replace(/^[^?]*/, ''), origin);
    const state = callback.searchParams.get('state') ?? '';
    const name = attemptName(state);
    const attempt = await jar.open<Attempt & { back: string; claims?: string[] }>(name);
    const long = await jar.open<{ state: string; target: string }>(LONG_TARGET);
    // With the origin before it, no path can lead to another site, not even `//evil.example`.
    if (!attempt && long?.state === state)
      return redirect(origin + long.target, jar.remove(LONG_TARGET));
    // As after the Back button, or in a tab that has waited while another logged in.
    if (!attempt && (await this.#sessionIn(jar))) return redirect(`${origin}/`, []);
    if (!attempt)
      return plainText(
        400,
        'This login was not begun in this browser, or has expired. Go back to the site to try again.',
      );
    // The callback may be on another route than the page that the login is for.
    const countedBy = withClaimsOf(visit, attempt.claims);
    const grant = await this.#party.finish(callback, attempt, this.#wanted({ countedBy }));
    const { scopes } = this.oidc;
    const terms = { beganAt: nowSeconds(), scopes, sought: this.#named, countedBy };
    const cookies = await this.#keep({ ...grant, ...terms }, visit);
    // A long URL and a session do not fit in one answer, so the browser comes here once more.
    const again = `${this.oidc.callbackPath}?state=${attempt.state}`;
    const next = long?.state === state ? again : attempt.back;
    return redirect(origin + next, [...cookies, ...jar.remove(name)]);
  }

  /**
   * The session ends even while the issuer is down. So do those of the host's other logins: only one
   * can answer a path, and the browser's next user must not be taken for this one.
   */
  async #logOut({ jar }: Visit): Promise<Answer> {
    const session = await jar.open<Session>(SESSION);
    const cookies = jar.removeEverywhere(SESSION);
    const atIssuer = await this.#party.end(session).catch((error: unknown) => this.#note(error));
    const next = atIssuer?.href ?? this.oidc.afterLogoutUrl;
    return next ? redirect(next, cookies) : { ...plainText(200, 'You are logged out.'), cookies };
  }

  async #refresh(session: Session): Promise<Refreshed | undefined> {
    const { refreshToken } = session;
    if (!refreshToken) return undefined;
    const key = `${session.refreshAt} ${refreshToken}`;
    let refreshing = this.#refreshes.get(key);
    if (!refreshing) {
      refreshing = this.#party.refresh(session, refreshToken, this.#wanted(session));
      this.#refreshes.set(key, refreshing);
      const forget = (): void => void this.#refreshes.delete(key);
      refreshing.then(() => setTimeout(forget, REFRESH_SHARED_MS), forget);
    }
    return refreshing;
  }

  /** A session that is too large loses the hint for its logout, then the unused claims, then the unused groups. */
  async #keep(session: Session, visit: Visit): Promise<string[]> {
    const claims = Object.fromEntries(
      ['sub', ...this.#wanted(session)].map((name) => [name, claimAt(session.claims, name)]),
    );
    const lighter = { ...session, idToken: undefined };
    const inHeaders = this.oidc.claimsToHeaders.map(({ claim }) => claim);
    const whole = ['sub', ...(session.countedBy ?? []), ...inHeaders];
    const { narrowedFor = this.#rulesDigest } = session;
    const least = { claims: narrowed(claims, this.oidc, whole), narrowedFor };
    for (const form of [session, lighter, { ...lighter, claims }, { ...lighter, ...least }]) {
      const cookies = await visit.jar.seal(SESSION, form, this.#endOf(session));
      if (cookies) return cookies;
    }
    throw new TooLarge(
      "the user's tokens and claims do not fit in cookies; have the issuer send fewer",
    );
  }

  #endOf({ beganAt }: Session): number {
    return beganAt + this.oidc.sessionSeconds;
  }

  #wanted({ countedBy = [] }: Pick<Session, 'countedBy'>): string[] {
    return [...this.#named, ...countedBy];
  }

  #note(error: unknown): undefined {
    if (performance.now() - this.#reportedAt < REPORT_EVERY_MS) return;
    this.#reportedAt = performance.now();
    this.report(`a login at ${this.oidc.issuer} failed: ${describeFailure(error)}`);
  }
}
