import { mustRun } from './program';
import { type RootFolder, rootCommand } from './root';

const script = `
  set -e
  cd "$1"
  new="openssl req -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
  $new -x509 -days 365 -subj "/CN=Rowline test authority" -keyout ca.key -out ca.crt
  printf 'basicConstraints=CA:FALSE\\nsubjectAltName=DNS:localhost,IP:127.0.0.1\\n' > server.ext
  # All test authorities have one name, and OpenSSL 1.1 does not say by itself which key signed.
  echo authorityKeyIdentifier=keyid >> server.ext
  $new -subj /CN=localhost -keyout server.key |
    openssl x509 -req -days 365 -CA ca.crt -CAkey ca.key -set_serial 1 -extfile server.ext -out server.crt
`;

/** Writes `ca.crt` and `ca.key`, and `server.crt` and `server.key` for `localhost` and `127.0.0.1`. */
export async function writeCertificates(folder: RootFolder): Promise<void> {
  await mustRun(rootCommand('sh', ['-c', script, 'sh', folder.inside], { suite: folder.suite }));
}
