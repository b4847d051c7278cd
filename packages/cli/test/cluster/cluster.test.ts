// One file, so that all share one API server. The last test ends the leader.
import { cleanUp } from '@holdfast/envtest';
import { describeAdmission } from './admission.ts';
import { describeFaults } from './faults.ts';
import { install, type Installation } from './installation.ts';
import { describeReading } from './reading.ts';
import { describeWaiting } from './waiting.ts';

let installation: Installation;

beforeAll(async () => {
  installation = await install();
});
afterAll(cleanUp);

describe('reading files as the API server would', () => describeAdmission(() => installation.api));
describe('check, explain and status', () => describeReading(() => installation));
describe('finding a fault', () => describeFaults(() => installation));
describe('wait', () => describeWaiting(() => installation));
