// One file, so that all share one API server, one manager and three proxies.
import * as env from '../../src/index.ts';
import { describeAttachment } from './attachment.ts';
import { describeBackends } from './backends.ts';
import { describeConveniences } from './conveniences.ts';
import { startWorld, world } from './fixture.ts';
import { describeGuides } from './guides.ts';
import { describeIssuers } from './issuers.ts';
import { describeLogins } from './logins.ts';
import { describeProtections } from './protections.ts';
import { describeRateLimits } from './rate-limits.ts';
import { describeSessions } from './sessions.ts';
import { describeTokens } from './tokens.ts';

env.useCleanUp();
beforeAll(async () => void Object.assign(world, await startWorld()));

describe('attachment', describeAttachment);
describe('protections', describeProtections);
describe('tokens', describeTokens);
describe('logins', describeLogins);
describe('sessions', describeSessions);
describe('issuers', describeIssuers);
describe('rate limits', describeRateLimits);
describe('conveniences', describeConveniences);
describe('backends', describeBackends);
describe('guides', describeGuides);
