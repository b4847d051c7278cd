import { SETTINGS_KEY } from '@holdfast/config';
import { certificate, resolveCertificate } from '../core/index.ts';
import { DEFAULT_DEPLOYMENT } from '../fleet-config/deployment.ts';
import { translator } from '../translation/index.ts';
import { FLEET_PREFIX, ingressClasses } from './classes.ts';

export const ingressFleetSettings = translator(ingressClasses, (ingressClass, out, read) => {
  if (ingressClass.controller !== read.options.ingressController) return;
  const fleet = out.fleet(FLEET_PREFIX + ingressClass.owner.name);
  fleet.describe({ deployment: DEFAULT_DEPLOYMENT });

  const secret = read.options.defaultCertificate;
  const refusal = secret && resolveCertificate(read, secret).refusal;
  if (refusal) out.problem({ ...refusal, severity: 'error', field: '--default-certificate' });
  const usable = secret && !refusal;
  const settings = usable ? { defaultCertificate: fleet.include(certificate, secret) } : {};
  fleet.set('settings', SETTINGS_KEY, settings);
});
