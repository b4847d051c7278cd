import { resolveParameters } from '../fleet-config/index.ts';
import { translator, type Writer } from '../translation/index.ts';
import { gatewayClasses } from './resources.ts';
import { ACCEPTED, unless } from './status/conditions.ts';
import { mergeClassStatus, type Report } from './status/merge.ts';

export const classTranslator = translator(
  gatewayClasses,
  (gatewayClass, out: Writer<Report>, read) => {
    if (gatewayClass.spec.controllerName !== read.options.gatewayController) return;
    const classRef = gatewayClass.spec.parametersRef;
    const { problems } = resolveParameters(read, { of: 'GatewayClass', classRef });
    for (const problem of problems) out.problem(problem);
    out.status({ generation: gatewayClass.generation, conditions: [unless(problems, ACCEPTED)] });
  },
  mergeClassStatus,
);
