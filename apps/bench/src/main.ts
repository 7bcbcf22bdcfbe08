import { startSharedServers } from '@rowline/testkit/servers';
import { Lab } from './lab';
import { parseOptions } from './options';
import { inCheckout } from './paths';
import { type Result, race, rivalsOf } from './race';
import { describeHardware, writePage } from './report/page';
import { cellsOf, goalsOf, table } from './report/table';
import { hasGnuTime, requireTools } from './tools';
import type { Group, Workload } from './workload';
import { groups } from './workloads';

const options = parseOptions();
let isInterrupted = false;

const chosenOf = ({ name, workloads }: Group): Workload[] =>
  workloads.filter(
    (workload) => options.only?.some((each) => each === name || each === workload.name) ?? true,
  );

function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

/** A workload that fails is reported and left out, and the others still run. */
async function runGroup(lab: Lab, group: Group): Promise<Result[]> {
  const results: Result[] = [];
  for (const workload of chosenOf(group)) {
    if (isInterrupted) break;
    const repeats = options.repeats ?? workload.repeats ?? group.repeats;
    try {
      const result = await race(lab, workload, { ...options, repeats });
      results.push(result);
      const progress = cellsOf(result).slice(3, -1).filter(Boolean).join(' | ');
      console.error(`[${Math.round(process.uptime())} s] ${workload.name}: ${progress}`);
    } catch (error) {
      fail(`${workload.name} FAILED. ${(error as Error).message}`);
    }
  }
  return results;
}

async function runAll(lab: Lab): Promise<void> {
  const rivals = groups.flatMap(chosenOf).flatMap((workload) => rivalsOf(workload, options.peers));
  requireTools(rivals.flatMap(({ entrant }) => entrant.needs ?? []));
  if (!hasGnuTime)
    console.error('Memory and CPU time are not measured without GNU time: apt-get install time');
  const hardware = options.write ? await describeHardware(lab) : undefined;
  const all: Result[] = [];
  for (const group of groups) {
    const results = await runGroup(lab, group);
    all.push(...results);
    if (!hardware || chosenOf(group).length === 0) continue;
    if (results.length === group.workloads.length)
      await writePage(inCheckout('docs'), group.name, results, hardware);
    else fail(`The figures of ${group.name} are not written, since only part of that group ran.`);
  }
  const goals = all.flatMap(goalsOf);
  console.log(
    `\n${table(all)}\n\n${goals.filter(({ isMet }) => isMet).length} of ${goals.length} goals met.`,
  );
}

// Ctrl-C also reaches the process being timed. Carrying on to the end removes the databases and files.
process.once('SIGINT', () => {
  isInterrupted = true;
  fail('Interrupted.');
});
process.env.ROWLINE_TEST_START ??= 'postgres,timescale,mariadb';
const servers = await startSharedServers({ composeFile: inCheckout('compose.yaml') });
const lab = new Lab();
await runAll(lab).catch((error: Error) => fail(error.message));
await lab.close().finally(() => servers.stop());
