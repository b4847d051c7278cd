import { translator, type Api } from '../translation/index.ts';
import { fleetConfigs } from './spec.ts';

export { translateFleetConfigs } from './fleet-settings.ts';
export { http3Obstacle } from './http3.ts';
export { servicePortProblems, type ListenerPorts, type PortFamily } from './service-ports.ts';
export { MAX_STREAMS, OWN_TCP_PORTS, type StreamLists } from './stream-spec.ts';
export { mayListStreams, resolveParameters, type Parameters } from './parameters.ts';

/** What a FleetConfig may set depends on who refers to it, so only its form is judged here. */
const fleetConfigProblems = translator(fleetConfigs, ({ problems }, out) => {
  for (const problem of problems) out.problem(problem);
});

export const fleetConfigApi: Api = {
  resources: [fleetConfigs],
  translators: [fleetConfigProblems],
};
export { usableCiphers } from './ciphers.ts';
