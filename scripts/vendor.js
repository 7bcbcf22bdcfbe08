// Builds the named packages and those that they need, and packs them into the caller's `vendor` folder.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

const known = readdirSync('packages');
const names = process.argv.slice(2).map((name) => name.replace('@rowline/', ''));
if (names.length === 0 || !names.every((name) => known.includes(name))) {
  console.error(`Name one or more of these packages: ${known.join(', ')}`);
  process.exit(2);
}

function pnpm(...args) {
  const { status, output } = spawnSync('pnpm', args, { encoding: 'utf8' });
  if (status === 0) return;
  console.error(`pnpm ${args.join(' ')} failed:\n${output?.join('') ?? ''}`);
  process.exit(1);
}

const folder = join(process.env.INIT_CWD, 'vendor');
console.log(`Building and packing ${names.join(', ')}...`);
pnpm('run', 'build', ...names.map((name) => `--filter=@rowline/${name}`));
pnpm(...names.map((name) => `--filter-prod=@rowline/${name}...`), 'pack', '--out', join(folder, '%s.tgz'));
console.log(
  `Packed into ${folder}. Now run, adding your database's driver:\n  npm install ./vendor/rowline-*.tgz`,
);
