import type { Comparison } from '../../../dialect';

export const comparison: Comparison = {
  storage: ({ nativeType }) => ({ isPadded: /^N?CHAR\b/.test(nativeType) }),
};
