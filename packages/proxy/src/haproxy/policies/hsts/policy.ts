import { DECODE, encodeValue, fitsNatively } from '../native-values.ts';
import { last, type Policy } from '../policy.ts';

export const hsts: Policy<string, 'header'> = {
  name: 'hsts',
  phase: 'respond',
  features: ['hsts'],
  select: (entries) => last(entries, 'hsts'),
  step: (value) => ({ value }),
  readsOriginal: () => true,
  native: {
    fields: ['header'],
    compile: ([value = '']) =>
      fitsNatively(value)
        ? { fields: { header: encodeValue(value) }, readsClient: true, response: 'edits' }
        : undefined,
    rules: ({ has, value, client }) => ({
      group: 'adopted',
      respond: client.over('https', (overHttps) => [
        `http-response set-header strict-transport-security %[${value('header')},${DECODE}] if ${has('header')}${overHttps}`,
      ]),
    }),
  },
};
