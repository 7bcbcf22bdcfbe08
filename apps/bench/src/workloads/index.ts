import type { Group } from '../workload';
import { capture } from './capture';
import { databases } from './databases';
import { files } from './files';
import { headline } from './headline';
import { polling } from './polling';
import { scale } from './scale';
import { timebase } from './timebase';
import { verification } from './verify';
import { wide } from './wide';

/** `scale` comes last, since its large tables would crowd the others out of the page cache. */
export const groups: readonly Group[] = [
  headline,
  wide,
  files,
  timebase,
  verification,
  databases,
  polling,
  capture,
  scale,
];
