import { writeFileSync } from 'node:fs';
import { PAGE, PAGE_PATH } from './page.ts';

writeFileSync(PAGE_PATH, PAGE);
