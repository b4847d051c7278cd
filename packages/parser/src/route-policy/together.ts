// What a policy is told of the others that meet it on a listener or a rule. Each answer is shared by
// all of them, so that one more policy does not cost the work of every other again.
import type { Problem } from '../contract.ts';
import { memo } from '../engine/index.ts';
import { gatewayFleet } from '../gateway/listeners/parents.ts';
import { ATTACHED } from '../gateway/routes/attached.ts';
import { ruleInQuestion } from '../gateway/routes/rule-in-question.ts';
import { entriesFor, policiesOfListener, wholeAmong } from './attachment.ts';
import { combinationProblems } from './combinations.ts';

/** `id` is a `Listener`'s. Each of its routes may bring a login of its own, so none is missed here. */
export const problemsOnListener = memo(
  ({ id, gateway }: { id: string; gateway: string }) => `${gateway} ${id}`,
  (read, listener): Problem[] =>
    combinationProblems(read, [...new Set(policiesOfListener(read, listener))]).filter(
      ({ reason }) => reason !== 'NoLogin',
    ),
);

interface RouteOnGateway {
  readonly kind: 'HTTPRoute' | 'GRPCRoute';
  readonly key: string;
  readonly gateway: string;
}

/** By the name of the rule that has them. */
export const problemsOnRules = memo(
  ({ kind, key, gateway }: RouteOnGateway) => `${kind} ${key} ${gateway}`,
  (read, { kind, key, gateway }): { rule: string | undefined; problem: Problem }[] => {
    const route = read.get(ATTACHED[kind], key);
    if (!route) return [];
    const listeners = route.attachments.flatMap((one) =>
      one.gateway === gateway ? one.bindings.map(({ listener }) => listener) : [],
    );
    const lists = [...new Set(listeners)].map((id) => policiesOfListener(read, { id, gateway }));
    const distinct = [...new Map(lists.map((list) => [list.join(), list])).values()];
    const fleetId = gatewayFleet(gateway);
    return route.rules.flatMap((rule) => {
      const problems = distinct.flatMap((inherited) => {
        const asked = ruleInQuestion(read, route, rule, { fleetId, inherited });
        return asked ? combinationProblems(read, wholeAmong(entriesFor(read, asked))) : [];
      });
      return [...new Set(problems)].map((problem) => ({ rule: rule.name, problem }));
    });
  },
);
