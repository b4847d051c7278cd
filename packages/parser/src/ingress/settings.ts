import { servicePortProblems, translateFleetConfigs } from '../fleet-config/index.ts';
import type { ObjectTranslator } from '../translation/index.ts';
import { FLEET_PREFIX, hasFleet, ingressClasses } from './classes.ts';
import type { Dialect } from './dialect.ts';
import { listedStreams, StreamPorts } from './streams.ts';

export function ingressFleetSettings(dialect: Dialect): ObjectTranslator[] {
  return translateFleetConfigs(
    ingressClasses,
    ({ owner }) => owner.name,
    (ingressClass, read) => {
      if (!hasFleet(read, ingressClass)) return undefined;
      const id = FLEET_PREFIX + ingressClass.owner.name;
      const parameters = { of: 'IngressClass', classRef: ingressClass.parameters } as const;
      return { id, parameters, defaults: dialect.defaultSettings(read, id) };
    },
    (out, read, { id, parameters, settings, streams }) => {
      const ports = new StreamPorts(read, out.fleet(id), settings, dialect.defaultTrust(read, id));
      for (const problem of ports.webProblems()) out.problem(problem);
      for (const stream of streams ? listedStreams(read, streams) : []) {
        const problem = ports.open(stream);
        if (problem) out.problem(problem);
      }
      dialect.addStreams(read, out, ports);
      for (const problem of servicePortProblems(read, parameters, ports)) out.problem(problem);
    },
  ).translators;
}
