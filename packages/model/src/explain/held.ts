import type { FleetId, Kind, ObjectRef } from '@holdfast/parser';
import { isError } from '../finding.ts';
import { refOf } from '../survey/classes.ts';
import type { Survey } from '../survey/survey.ts';
import { claimOf } from './claims.ts';
import { askedHost, type Request } from './request.ts';

const KINDS: readonly Kind[] = ['Ingress', 'HTTPRoute', 'GRPCRoute'];

/** A route that waits for a Secret is closed with no error of its own, or has no entry yet. */
function isWaiting({ translator }: Survey, ref: ObjectRef, fleet: FleetId): boolean {
  const { pending, config } = translator.fleet(fleet);
  if (!pending || translator.problems(ref).some(isError)) return false;
  const routes = [...config.table('routes').values()].filter(
    ({ source: { kind, namespace, name } }) =>
      kind === ref.kind && namespace === ref.namespace && name === ref.name,
  );
  if (routes.length === 0) return translator.placement(ref)?.held ?? false;
  return routes.some(({ action }) => action.type === 'respond' && action.status >= 500);
}

/** The routes that ask for a request, and need a Secret or a ConfigMap that cannot be read. */
export function heldRoutes(survey: Survey, request: Request): ObjectRef[] {
  const [host, path] = [askedHost(request), request.target.replace(/\?.*/, '')];
  return KINDS.flatMap((kind) =>
    survey.objects[kind]
      .filter((object) => claimOf(kind, object, host, path))
      .map((object) => refOf(kind, object))
      .filter((ref) =>
        survey.translator.placement(ref)?.fleets.some((fleet) => isWaiting(survey, ref, fleet)),
      ),
  );
}
