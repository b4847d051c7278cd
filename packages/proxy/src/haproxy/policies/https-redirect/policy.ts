import type { Policies } from '@holdfast/config';
import { last, LEAVE_TO_LUA, type Policy } from '../policy.ts';

type Redirect = NonNullable<Policies['httpsRedirect']>;

/** A status is literal in a rule, so only these have rules. */
const VARIANTS: readonly Redirect[] = [308, 301].flatMap((status) => [
  { status, dropFinalSlash: true },
  { status },
]);

const HOST = String.raw`req.fhdr(host),lower,regsub("\.?(:\d*)?$","")`;
// No character class here, since its bracket would end the sample.
const WITHOUT_FINAL_SLASH = String.raw`pathq,regsub("^((?:(?!\?).)+)/$","\1")`;

function variantName({ status, dropFinalSlash }: Redirect): string {
  return `https-${status}${dropFinalSlash ? '-no-slash' : ''}`;
}

function answerLine(variant: Redirect): string {
  const location = `https://%[${HOST}]%[${variant.dropFinalSlash ? WITHOUT_FINAL_SLASH : 'pathq'}]`;
  return `http-request return status ${variant.status} hdr location '${location}' if { var(txn.answer) -m str ${variantName(variant)} }`;
}

export const httpsRedirect: Policy<Redirect, 'variant'> = {
  name: 'https-redirect',
  phase: 'admit',
  features: ['httpsRedirect'],
  select: (entries) => last(entries, 'httpsRedirect'),
  step: (redirect) => redirect,
  readsOriginal: () => true,
  native: {
    fields: ['variant'],
    // A variant with no rule gets no answer in `fallback`, and so goes on to Lua.
    compile: ([redirect]) =>
      redirect && { fields: { variant: variantName(redirect) }, readsClient: true },
    rules: ({ has, value, client }) => ({
      admit: client.over('http', (overHttp) => [
        `${LEAVE_TO_LUA} if ${has('variant')}${overHttp} { ${value('variant')},set-var(txn.answer) -m found }`,
      ]),
      fallback: client.over('http', () => VARIANTS.map(answerLine)),
    }),
  },
};
