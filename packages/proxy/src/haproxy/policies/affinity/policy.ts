import type { Affinity } from '@holdfast/config';
import { last, type Policy } from '../policy.ts';

export const affinity: Policy<Affinity> = {
  name: 'affinity',
  phase: 'choose',
  features: ['affinity'],
  select: (entries) => last(entries, 'affinity'),
  step(setting) {
    if (setting.type === 'hash') return { key: setting.key };
    const { name, secure, path, domain, maxAgeSeconds, sameSite } = setting;
    const attributes = Object.entries({
      Path: path,
      Domain: domain,
      'Max-Age': maxAgeSeconds,
      SameSite: sameSite,
    })
      .map(([attribute, value]) => (value === undefined ? '' : `; ${attribute}=${value}`))
      .join('');
    return { name, secure, attributes: `${attributes}; HttpOnly` };
  },
  readsOriginal: () => true,
};
