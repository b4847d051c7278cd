// `responseHeaders` and `templatedHeaders.response`.
import {
  isTemplated,
  namedEditRules,
  namedEdits,
  netEdits,
  plainEdits,
  templatedEdits,
  type HeaderEdit,
} from '../header-edits.ts';
import { every, type Policy } from '../policy.ts';

export const responseHeaders: Policy<readonly HeaderEdit[], 'edits'> = {
  name: 'response-headers',
  phase: 'transform',
  features: ['responseHeaders', 'templatedHeaders'],
  select(entries) {
    const edits = [
      ...every(entries, 'responseHeaders').flatMap(plainEdits),
      ...every(entries, 'templatedHeaders').flatMap(({ response }) => templatedEdits(response)),
    ];
    return edits.length > 0 ? [edits] : [];
  },
  step: (edits) => ({ edits }),
  readsOriginal: (edits) => edits.some(isTemplated),
  native: {
    fields: ['edits'],
    compile([edits = []]) {
      const net = netEdits(edits);
      const form = net && namedEdits([...net.values()]);
      return form && { ...form, response: 'edits' };
    },
    rules(context) {
      const { edit, ...rules } = namedEditRules('response', context);
      return { ...rules, respond: edit };
    },
  },
};
