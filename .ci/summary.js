import { readFileSync } from 'node:fs';

const [reportPath, exitCode] = process.argv.slice(2);

// The report is empty if a step before the tests failed.
const files = JSON.parse(readFileSync(reportPath, 'utf8') || '{}').testResults ?? [];
const tests = files.flatMap((file) => file.assertionResults);
const count = (status, among = tests) => among.filter((test) => test.status === status).length;

const passed = count('passed');
const skipped = tests.length - passed - count('failed');
// A file that does not load, a failed hook, or a failed step fails no test, and counts as one.
const brokenFiles = files.filter(
  (file) => file.status === 'failed' && !count('failed', file.assertionResults),
);
const failed = count('failed') + brokenFiles.length || Number(exitCode !== '0' || passed === 0);

console.log(`${passed} passed, ${failed} failed, ${skipped} skipped`);
process.exitCode = failed > 0 ? 1 : 0;
