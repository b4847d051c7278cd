// `holdfast ui` in Chromium. One file, so that all share one stack and one browser.
import * as env from '../../src/index.ts';
import { describeAccess } from './access.ts';
import { describeExplain } from './explain.ts';
import { describeFiles } from './files.ts';
import { startWorld, world } from './fixture.ts';
import { describeRoutes } from './routes.ts';
import { describeSafety } from './safety.ts';
import { describeScreens } from './screens.ts';

env.useCleanUp();
beforeAll(async () => void Object.assign(world, await startWorld()));

describe('screens', describeScreens);
describe('routes', describeRoutes);
describe('explain', describeExplain);
describe('safety', describeSafety);
describe('access', describeAccess);
describe('files', describeFiles);
