import { describeRoundTrip } from '@rowline/testkit';
import { profiles as mysqlFamily } from '../../sql/test/mysql/profile';
import { profile as oracle } from '../../sql/test/oracle/profile';
import { profile as sqlServer } from '../../sql/test/sqlserver/profile';
import { profile as postgres } from './postgres-profile';

const profiles = [postgres, ...mysqlFamily, sqlServer, oracle];

for (const home of profiles) {
  for (const away of profiles) {
    if (home !== away) describeRoundTrip(home, away);
  }
}
