import { mustRun } from './program';
import { type RootFolder, rootCommand } from './root';

const script = `
  set -e
  cd "$1"
  new="openssl req -x509 -days 365 -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256"
  $new -subj "/CN=Rowline test authority" -keyout ca.key -out ca.crt
  $new -subj /CN=localhost -keyout server.key -out server.crt -CA ca.crt -CAkey ca.key \\
    -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost,IP:127.0.0.1
`;

/** Writes `ca.crt` and `ca.key`, and `server.crt` and `server.key` for `localhost` and `127.0.0.1`. */
export async function writeCertificates(folder: RootFolder): Promise<void> {
  await mustRun(rootCommand('sh', ['-c', script, 'sh', folder.inside], { suite: folder.suite }));
}
