export { checkReport, type CheckReport } from './check.ts';
export type { PresentedCertificate } from './explain/certificate.ts';
export { explanationOf, isServed, type Explanation } from './explain/explanation.ts';
export { isTaken, type Destination, type Journey, type Rule } from './explain/journey.ts';
export { describeListener } from './explain/matches.ts';
export type { Migration, Verdict } from './migration/verdict.ts';
export { templateWords } from './policies/template-words.ts';
export type { PolicyPart } from './policies/words.ts';
export { routeTable, type RouteRow, type RouteTable } from './routes/table.ts';
export { linksOf } from './survey/unserved.ts';
export { ROUTING_KINDS, whyUnclaimed } from './survey/classes.ts';
export {
  objectsOf,
  servicesWithSlices,
  surveyManifests,
  type Manifest,
  type Manifests,
} from './survey/from-manifests.ts';
export { surveyTranslator } from './survey/from-translator.ts';
export { fleetsOf, noObjects, type Objects, type Settings, type Survey } from './survey/survey.ts';
