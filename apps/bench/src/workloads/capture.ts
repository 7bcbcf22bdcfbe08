import { type Backlog, bulkInserts, mixed, oneTransaction, pgbench } from '../capture/backlogs';
import { following, latency, replica, subscription } from '../capture/entrants';
import { type Group, times, type Workload } from '../workload';

const MOST_MB = 200;

function besideSubscription(
  backlog: Backlog,
  faster: number,
): Pick<Workload, 'subject' | 'rivals' | 'maxMb'> {
  return {
    subject: following('postgres', backlog),
    rivals: [{ entrant: subscription(backlog), faster }],
    maxMb: MOST_MB,
  };
}

/** Each drains a backlog of the source's log. Its rows are the changes in that backlog. */
export const capture: Group = {
  name: 'capture',
  repeats: 1,
  workloads: [
    {
      name: 'log-mixed',
      title: 'PostgreSQL, small mixed transactions',
      rows: times(0.5),
      ...besideSubscription(mixed, 1.3),
    },
    {
      name: 'log-pgbench',
      title: 'PostgreSQL, pgbench',
      rows: times(0.4),
      ...besideSubscription(pgbench, 1.3),
    },
    { name: 'log-inserts', title: 'PostgreSQL, bulk inserts', ...besideSubscription(bulkInserts, 1) },
    {
      name: 'log-huge',
      title: 'PostgreSQL, one transaction of 2 kB rows',
      subject: following('postgres', oneTransaction),
      maxMb: MOST_MB,
    },
    {
      name: 'binlog-mixed',
      title: 'MariaDB, small mixed transactions',
      rows: times(0.5),
      subject: following('mariadb', mixed),
      rivals: [{ entrant: replica(mixed), faster: 2 }],
      maxMb: MOST_MB,
    },
    {
      name: 'log-latency',
      title: 'Delay of 99% of 1,000 transactions a second',
      rows: times(0.02),
      subject: latency,
      maxSeconds: 0.1,
    },
  ],
};
