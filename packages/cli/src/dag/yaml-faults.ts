import type { ErrorCode } from 'yaml';

const QUOTE_IT = 'put the value in single quotes';

// The parser's own messages repeat pieces of the file, and any piece may be a password.
const FAULTS: Partial<Record<ErrorCode, string>> = {
  BAD_ALIAS: `a value starts with * or &; ${QUOTE_IT}`,
  BAD_DQ_ESCAPE: `a backslash starts an unknown escape; ${QUOTE_IT}`,
  BAD_INDENT: 'the indentation is wrong, or a bracket is not closed',
  BAD_SCALAR_START: `a value starts with a reserved character; ${QUOTE_IT}`,
  BLOCK_AS_IMPLICIT_KEY: `the indentation is wrong, or a value holds ": "; if so, ${QUOTE_IT}`,
  MISSING_CHAR: 'a closing quote, a bracket, a comma, a colon or a space is missing',
  MULTILINE_IMPLICIT_KEY: 'a name lacks the ": " after it, or the indentation is wrong',
  MULTIPLE_DOCS: 'a DAG file holds one document, and a second one starts here',
  TAB_AS_INDENT: 'a tab is used to indent; use spaces',
  TAG_RESOLVE_FAILED: `a value starts with !; ${QUOTE_IT}`,
};

export function yamlFault(code: ErrorCode): string {
  return `bad YAML: ${FAULTS[code] ?? `this line cannot be read; check its indentation, or ${QUOTE_IT}`}`;
}
