import { spawn } from 'node:child_process';
import * as z from 'zod';
import type { ClusterEntry, UserEntry } from './kubeconfig-entries.ts';

type Exec = NonNullable<UserEntry['exec']>;

const optionalText = z.string().nullish();

const execCredential = z.object({
  status: z
    .object({
      token: optionalText,
      clientCertificateData: optionalText,
      clientKeyData: optionalText,
      expirationTimestamp: optionalText,
    })
    .refine((status) => [status.token, status.clientCertificateData].some(Boolean)),
});

export type PluginCredentials = z.output<typeof execCredential>['status'];

/** Long enough for a person to sign in through a browser. */
const TIMEOUT_SECONDS = 120;

export async function askPlugin(exec: Exec, cluster: ClusterEntry): Promise<PluginCredentials> {
  const request = {
    apiVersion: exec.apiVersion,
    kind: 'ExecCredential',
    spec: { interactive: false, ...(exec.provideClusterInfo && { cluster }) },
  };
  const printed = await run(exec, {
    ...process.env,
    ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify(request),
  });
  try {
    return execCredential.parse(JSON.parse(printed)).status;
  } catch {
    // A JSON error quotes what the plugin printed, which may be a token.
    throw failure(exec, 'it printed no ExecCredential');
  }
}

function run(exec: Exec, env: NodeJS.ProcessEnv): Promise<string> {
  // As with kubectl, its prompts and complaints go straight to the user.
  const child = spawn(exec.command, exec.args ?? [], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  let printed = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => (printed += text));
  return new Promise((resolve, reject) => {
    const deadline = setTimeout(() => {
      reject(failure(exec, `no answer in ${TIMEOUT_SECONDS} s`));
      child.stdout.destroy();
      child.kill('SIGKILL');
    }, TIMEOUT_SECONDS * 1000);
    child.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      reject(code === 'ENOENT' ? notInstalled(exec) : failure(exec, message));
    });
    child.on('close', (code, signal) => {
      clearTimeout(deadline);
      if (code === 0) resolve(printed);
      else reject(failure(exec, `it exited with ${String(code ?? signal)}`));
    });
  });
}

function failure({ command }: Exec, problem: string): Error {
  return new Error(
    `The kubeconfig's credential plugin ${command} failed (${problem}): run it by hand to see why`,
  );
}

function notInstalled({ command, installHint = 'put it on PATH' }: Exec): Error {
  const fix = installHint.trim().replace(/\s+/g, ' ');
  return new Error(`The kubeconfig's credential plugin ${command} is not installed: ${fix}`);
}
