// What the helper fetches from issuers: their metadata and their keys.
import { MAX_JWKS_KEYS, reachOf, type JwtProvider, type Reach } from '@holdfast/config';
import { createLocalJWKSet, type JSONWebKeySet } from 'jose';
import * as client from 'openid-client';
import type { Materials } from '../helper/protocol.ts';
import { fetchWithin, type Fetch } from '../helper/reaching.ts';
import { digest } from '../names.ts';
import { reachId } from '../routing/ids.ts';
import type { DocumentFiles } from './document-files.ts';
import { LastKnown } from './last-known.ts';

/** Plain HTTP is used only where the policy's own URL has it. */
export function schemeOptions(issuer: string): ((config: client.Configuration) => void)[] {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- marked so only to stand out
  return issuer.startsWith('http:') ? [client.allowInsecureRequests] : [];
}

/** For the log. The causes of the library's errors hold whole responses, tokens too, and are left out. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return 'an unknown error';
  const { cause, message } = error;
  const detail = 'error' in error ? String(error.error) : cause instanceof Error && cause.message;
  return detail ? `${message}: ${detail.slice(0, 200)}` : message;
}

async function discover(issuer: string, fetch: Fetch): Promise<client.ServerMetadata> {
  const options = { [client.customFetch]: fetch, execute: schemeOptions(issuer) };
  const found = await client.discovery(new URL(issuer), 'unused', undefined, undefined, options);
  return found.serverMetadata();
}

async function download(url: string, fetch: Fetch): Promise<JSONWebKeySet> {
  const response = await fetch(url, { headers: { accept: 'application/json' } });
  if (response.status !== 200) throw new Error(`it answers ${response.status}`);
  const keys = (await response.json()) as JSONWebKeySet;
  // This throws on anything but a key set, which must not take the place of the last good one.
  const { length } = createLocalJWKSet(keys).jwks().keys;
  if (length === 0 || length > MAX_JWKS_KEYS) throw new Error(`it has ${length} keys`);
  return keys;
}

interface Held {
  readonly document: LastKnown<unknown>;
  /** The latest, which may have newer endpoints than the one that the document was made for. */
  readonly way: { reach: Reach };
}

const metadataName = (issuer: string): string => `the metadata of ${issuer}`;
const keysName = ({ issuer, jwksUrl }: JwtProvider): string =>
  jwksUrl ? `the keys at ${jwksUrl}` : `the keys of ${issuer}`;

/** Policies share a document if they have the same URL and would reach it in the same way. */
function fileName(what: string, reach: Reach): string {
  return digest(`${what} ${reachId(reach)}`);
}

function filesOf({ jwt, oidc, reach }: Materials['login']): string[] {
  const ofTokens = jwt?.providers
    .flatMap((one) => [metadataName(one.issuer), keysName(one)])
    .map((what) => fileName(what, reachOf(jwt, reach)));
  const ofSessions = oidc && [fileName(metadataName(oidc.issuer), reachOf(oidc, reach))];
  return [...(ofTokens ?? []), ...(ofSessions ?? [])];
}

export class Issuers {
  readonly #held = new Map<string, Held>();

  constructor(
    private readonly files: DocumentFiles,
    private readonly report: (problem: string) => void,
  ) {}

  metadata(issuer: string, reach: Reach): LastKnown<client.ServerMetadata> {
    return this.#document(metadataName(issuer), reach, (fetch) => discover(issuer, fetch));
  }

  keys(provider: JwtProvider, reach: Reach): LastKnown<JSONWebKeySet> {
    const { issuer, jwksUrl } = provider;
    if (jwksUrl)
      return this.#document(keysName(provider), reach, (fetch) => download(jwksUrl, fetch));
    const metadata = this.metadata(issuer, reach);
    return this.#document(keysName(provider), reach, async (fetch) => {
      const url = (await metadata.get())?.jwks_uri;
      if (!url) throw new Error('no jwks_uri is known');
      if (issuer.startsWith('https:') && !url.startsWith('https:'))
        throw new Error('its jwks_uri is not https');
      return download(url, fetch);
    });
  }

  /** Forgets the documents of all other logins, and sets their files aside. */
  keepOnly(logins: readonly Materials['login'][]): void {
    const used = new Set(logins.flatMap(filesOf));
    for (const name of this.#held.keys()) if (!used.has(name)) this.#held.delete(name);
    this.files.keepOnly(used);
  }

  #document<T>(what: string, reach: Reach, get: (fetch: Fetch) => Promise<T>): LastKnown<T> {
    const name = fileName(what, reach);
    let held = this.#held.get(name);
    if (!held) {
      const way = { reach };
      const fetch = fetchWithin(() => way.reach);
      const onFailure = (error: unknown): void =>
        this.report(`cannot fetch ${what}: ${describeFailure(error)}`);
      held = {
        way,
        document: new LastKnown(this.files.take(name), () => get(fetch), onFailure),
      };
      this.#held.set(name, held);
    }
    held.way.reach = reach;
    return held.document as LastKnown<T>;
  }
}
