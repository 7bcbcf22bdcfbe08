import type { Format } from '../../column';
import type { FormatRules } from '../convert/types';
import { compositeRules } from './composite';
import { geometryRules } from './geometry/rules';
import { hierarchyRules } from './hierarchy';
import { hstoreRules } from './hstore';
import { intervalRules } from './interval';
import { enumRules, setRules, xmlRules } from './text-formats';
import { variantRules } from './variant';
import { vectorRules } from './vector';
import { zonedTimeRules } from './zoned-time';

const RULES: { readonly [Own in Format as Own['name']]: FormatRules<Own> } = {
  composite: compositeRules,
  enum: enumRules,
  geometry: geometryRules,
  hierarchy: hierarchyRules,
  hstore: hstoreRules,
  interval: intervalRules,
  set: setRules,
  variant: variantRules,
  vector: vectorRules,
  xml: xmlRules,
  'zoned-time': zonedTimeRules,
};

export function rulesOf(format: Format): FormatRules<Format> {
  return RULES[format.name];
}
