import { canStartServers, runInRoot } from '@rowline/testkit/servers';

// sqlfluff's grammars are strict, where sqlglot passes what it does not know as an opaque command.
const SCRIPT = `
import json, sys
from sqlfluff.core import FluffConfig, Lexer, Parser

config = FluffConfig(overrides={"dialect": sys.argv[1], "templater": "raw"})
lexer, parser = Lexer(config=config), Parser(config=config)

def problem(sql):
    try:
        tokens, errors = lexer.lex(sql)
        if errors:
            return errors[0].desc()
        stuck = next(iter(parser.parse(tokens).iter_unparsables()), None)
        return stuck and "cannot parse: " + stuck.raw[:200]
    except Exception as error:
        return str(error)

json.dump([problem(sql) for sql in json.load(sys.stdin)], sys.stdout)
`;

/** The parser lives in the root of the test servers. */
export const hasIndependentParser = canStartServers();

/** The statements that sqlfluff refuses, each with its reason. Allow it about 0.1 s for each. */
export async function unparsable(dialect: 'tsql' | 'oracle', statements: Iterable<string>) {
  const distinct = [...new Set(statements)];
  const { code, stdout, stderr } = await runInRoot('python3', ['-c', SCRIPT, dialect], {
    input: JSON.stringify(distinct),
  });
  if (code !== 0) throw new Error(`sqlfluff failed: ${stderr}`);
  const problems: (string | null)[] = JSON.parse(stdout);
  return distinct.flatMap((sql, index) => (problems[index] ? [{ sql, problem: problems[index] }] : []));
}
