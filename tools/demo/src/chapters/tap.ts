import { basename } from 'node:path';
import { CLI } from '@keelson/sandbox';
import type { Chapter } from '../chapter.ts';

interface TapLine {
  cluster: string;
  service: string;
  kind: string;
  namespace: string;
  name: string;
  reason: string;
}

export const tap: Chapter = {
  title: 'keelson tap: each service told NATS of those changes',
  async play({ sandbox, services }, say) {
    const tapping = sandbox.servers.spawn({
      name: 'keelson-tap',
      command: process.execPath,
      args: [CLI, 'tap', '--json', '--since=1h', `--nats-url=${sandbox.nats.url}`],
      env: withoutOwnSettings(),
    });
    const heardFrom = (service: string): TapLine[] =>
      (tapping.log().match(/^\{.*\n/gm) ?? [])
        .map((line) => JSON.parse(line) as TapLine)
        .filter((line) => line.service === service);
    const names = new Set(services.map(({ release }) => basename(release.chart)));
    await tapping.waitFor('every service was heard', () =>
      [...names].every((name) => heardFrom(name).length > 0),
    );
    await tapping.stop();

    for (const service of [...names].sort()) {
      const [first, ...later] = heardFrom(service).sort((a, b) =>
        a.cluster.localeCompare(b.cluster),
      );
      if (!first) continue;
      const subject = (line: TapLine): string => `${line.kind} ${line.namespace}/${line.name}`;
      const reasons = [first, ...later]
        .filter((line) => line.cluster === first.cluster && subject(line) === subject(first))
        .map(({ reason }) => reason)
        .filter((reason, index, all) => reason !== all[index - 1]);
      say({ name: first.cluster }, `${subject(first)}: ${reasons.join(' > ')}`);
    }
  },
};

/** The user's credentials for their own NATS are not for the sandbox's. */
function withoutOwnSettings(): NodeJS.ProcessEnv {
  const own = Object.keys(process.env).filter((name) => name.startsWith('KEELSON_'));
  return Object.fromEntries(own.map((name) => [name, undefined]));
}
