import { expect, it } from 'vitest';
import { classify } from '../../src/dialects/oracle/errors';
import { driverModule, oracleError } from './scripted-server';

const errors = driverModule('errors');

it.each([
  ['ORA-01400: cannot insert NULL into ("APP"."T"."a b")', { kind: 'row', column: 'a b' }],
  [
    'ORA-02091: transaction rolled back\nORA-02291: integrity constraint (APP.FK) violated',
    { kind: 'row', code: 'ORA-02291' },
  ],
  [
    'ORA-20001: no\nORA-06512: at "APP.GUARD", line 2\nORA-04088: error during execution of trigger',
    { kind: 'row' },
  ],
  ['ORA-00604: error occurred at recursive SQL level 1\nORA-20001: no logins today', { kind: 'fatal' }],
  [
    'ORA-00604: error occurred at recursive SQL level 1\nORA-04031: unable to allocate',
    { kind: 'transient' },
  ],
  ['ORA-00028: your session has been killed', { kind: 'transient' }],
  ['ORA-01555: snapshot too old', { kind: 'transient' }],
  ['ORA-16000: database open for read-only access', { kind: 'transient' }],
  ['ORA-01017: invalid credential', { kind: 'fatal', message: 'ORA-01017: invalid credential' }],
  ['ORA-04098: trigger is invalid and failed re-validation', { kind: 'fatal' }],
  ['ORA-01031: insufficient privileges', { kind: 'fatal' }],
])('sorts %j', (message, fault) => {
  expect(classify(oracleError(message))).toMatchObject(fault);
});

it.each([
  ['ERR_CONNECTION_CLOSED', [], 'transient'],
  ['ERR_INVALID_SERVICE_NAME', ['shop', 'db', 1521, 'id'], 'transient'],
  ['ERR_HOST_NOT_FOUND', [], 'transient'],
  ['ERR_TLS_AUTH_FAILURE', ['db', 1, 'id', 'read ECONNRESET'], 'transient'],
  ['ERR_TLS_AUTH_FAILURE', ['db', 1, 'id', 'self-signed certificate'], 'fatal'],
  ['ERR_ANO_NEGOTIATION', [12660], 'fatal'],
  ['ERR_BIND_VALUE_AND_TYPE_MISMATCH', [], 'fatal'],
])("sorts the driver's %s %j", (name, args, kind) => {
  expect(classify(errors.getErr(errors[name], ...args))).toMatchObject({ kind, code: undefined });
});
