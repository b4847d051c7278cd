import { identityHeaders, reachOf } from '@holdfast/config';
import { FairQueue, type QueueLimits } from '../helper/fair-queue.ts';
import type { Answerer, Materials } from '../helper/protocol.ts';
import { DocumentFiles } from './document-files.ts';
import { Issuers } from './issuers.ts';
import { readQuery, writeAnswer } from './messages.ts';
import { Sessions } from './sessions.ts';
import { Tokens, type InTurn } from './tokens.ts';

/** Signatures are checked in Node's pool of four threads, and a tenant chooses the keys' sizes. */
const LIMITS: QueueLimits = { running: 4, runningPerTenant: 2, openPerMaterial: 256 };

interface Judge {
  readonly login: Materials['login'];
  readonly tokens: Tokens | undefined;
  readonly sessions: Sessions | undefined;
}

export function loginAnswerer(
  directory: string,
  report: (problem: string) => void,
): Answerer<'login'> {
  const issuers = new Issuers(new DocumentFiles(directory), report);
  const queue = new FairQueue<unknown>(LIMITS);
  let judges = new Map<string, Judge>();
  let checks = 0;

  function judgeOf(login: Materials['login']): Judge {
    const { jwt, oidc, reach } = login;
    return {
      login,
      tokens: jwt && new Tokens(jwt, reachOf(jwt, reach), issuers),
      sessions: oidc && new Sessions(oidc, reachOf(oidc, reach), issuers, report),
    };
  }

  return {
    keep(all) {
      const before = judges;
      judges = new Map(
        [...all].map(([id, login]) => {
          const known = before.get(id);
          return [id, known?.login === login ? known : judgeOf(login)];
        }),
      );
      issuers.keepOnly([...all.values()]);
    },
    async answer({ jwt, oidc }, asker) {
      const { tokens, sessions } = judges.get(asker.material) ?? {};
      const query = readQuery(asker.query);
      const terms = { guarded: identityHeaders(jwt, oidc), counted: query.claims };
      const inTurn: InTurn = <T>(work: () => Promise<T>) =>
        queue.run({ ...asker, query: String(checks++) }, work) as Promise<T | undefined>;
      const answer = await (query.action === 'token'
        ? tokens?.judge(query.token, terms, inTurn)
        : sessions?.answer(query, terms));
      return answer && writeAnswer(answer);
    },
  };
}
