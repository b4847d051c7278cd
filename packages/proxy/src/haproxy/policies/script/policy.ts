// The `if`, `return`, `rewrite` and `location` of snippets; config/src/script.ts says what they mean.
import type { Script, ScriptBlock, ScriptLocation, Statement } from '@holdfast/config';
import type { Fields } from '../../routing/documents.ts';
import { rangeBounds } from '../../routing/ranges.ts';
import { regexProgram } from '../../routing/regex-checks.ts';
import { every, type Policy } from '../policy.ts';
import { pathAndQuery } from '../request-target.ts';

function search(given: { regex: string; ignoreCase: boolean }): Fields {
  return { ...given, program: regexProgram(given.regex), hasGroups: given.regex.includes('(') };
}

function statement(given: Statement): Fields {
  if (given.do === 'rewrite')
    return { ...given, search: search(given.search), to: pathAndQuery(given.to) };
  if (given.do !== 'if') return given;
  const { condition } = given;
  return {
    ...given,
    ...block(given),
    condition: { ...condition, search: condition.search && search(condition.search) },
  };
}

function block({ statements, headers }: ScriptBlock): Fields {
  return { statements: statements.map(statement), headers };
}

function location(given: ScriptLocation): Fields {
  const { match, deny, allow, otherwise } = given;
  return {
    ...block(given),
    ...('regex' in match ? { search: search(match) } : match),
    deny: deny && rangeBounds(deny),
    allow: allow && rangeBounds(allow),
    otherwise,
  };
}

export const script: Policy<Script> = {
  name: 'script',
  phase: 'admit',
  features: ['script'],
  // A step for each part, so that the routes of a host share the large one.
  select(entries) {
    const { ofGuest, place, server, route } = Object.assign(
      {},
      ...every(entries, 'script'),
    ) as Script;
    const parts = [
      ofGuest && { ofGuest },
      place && { place },
      server && { server },
      route && { route },
    ];
    return parts.filter((one) => !!one);
  },
  step: ({ ofGuest, place, server, route }) => ({
    ofGuest,
    place,
    server: server && { ...block(server), locations: server.locations.map(location) },
    route: route && block(route),
  }),
  readsOriginal: () => true,
};
