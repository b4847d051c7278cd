import { route as routeSchema, routeRefusal, type Route } from '@holdfast/config';

const servingSchema = routeSchema.pick({ action: true, policies: true });

/**
 * Why a proxy would refuse an action or policies, if it would. A front end checks each of its fields,
 * but several together can still be more than a proxy takes.
 */
export function limitRefusal({
  action = { type: 'respond', status: 200 },
  policies,
}: Partial<Pick<Route, 'action' | 'policies'>>): string | undefined {
  const serving = { action, policies };
  const [issue] = servingSchema.safeParse(serving).error?.issues ?? [];
  return issue ? `${issue.path.join('.')}: ${issue.message}` : routeRefusal(serving);
}
