import { classDeleted } from '../core/class-state.ts';
import { index } from '../engine/index.ts';
import { resolveParameters } from '../fleet-config/index.ts';
import { translator, type Writer } from '../translation/index.ts';
import { gatewayClasses, gateways } from './resources.ts';
import { ACCEPTED, unless } from './status/conditions.ts';
import { mergeClassStatus, type Report } from './status/merge.ts';

const gatewaysByClass = index(gateways, ({ spec }) => [spec.gatewayClassName]);

export const classTranslator = translator(
  gatewayClasses,
  (gatewayClass, out: Writer<Report>, read) => {
    if (gatewayClass.spec.controllerName !== read.options.gatewayController) return;
    const { name, state } = gatewayClass;
    if (state !== 'present' && read.has(gatewaysByClass, name))
      out.problem(classDeleted('GatewayClass', name, state, 'metadata'));
    if (state === 'missing') return;
    const classRef = gatewayClass.spec.parametersRef;
    const { problems } = resolveParameters(read, { of: 'GatewayClass', classRef });
    for (const problem of problems) out.problem(problem);
    out.status({ generation: gatewayClass.generation, conditions: [unless(problems, ACCEPTED)] });
  },
  mergeClassStatus,
);
