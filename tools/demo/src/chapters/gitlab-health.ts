import { readFile } from 'node:fs/promises';
import { GitLab } from '@keelson/api-gitlab';
import { WorkBundle } from '@keelson/api-keelson';
import { fromRoot } from '@keelson/sandbox';
import { type Chapter, conditionOf, mustHold, putSource } from '../chapter.ts';
import { PLATFORM } from '../fleet.ts';

const RELEASE = 'docs/examples/gitlab-status/release-18.8.4.yaml';
const gitlab = { namespace: 'gitlab', name: 'gitlab' };
const bundle = { namespace: PLATFORM, name: 'gitlab' };
const ready = { type: 'Ready' };

export const gitlabHealth: Chapter = {
  title: 'gitlab-status: is GitLab up, and if not, why not',
  async play({ hub, edges }, say) {
    await putSource(hub, 'gitlab-release', await readFile(fromRoot(RELEASE), 'utf8'));
    await hub.applyFile('docs/examples/demo/gitlab-bundle.yaml');
    for (const { cluster } of edges) {
      await cluster.waitForCondition(GitLab, gitlab, ready);
      const up = await cluster.waitFor(GitLab, gitlab, ({ status }) => status?.version);
      say(cluster, `GitLab ${String(up.status?.version)}: ${conditionOf(up, 'Ready')}`);
    }
    await hub.waitForCondition(WorkBundle, bundle, ready);

    const [{ cluster, kubelet }] = edges;
    const recover = kubelet.steer({ labels: { app: 'gitaly' } }, 'CrashLoopBackOff');
    const down = await cluster.waitForCondition(GitLab, gitlab, { ...ready, status: 'False' });
    const why = conditionOf(down, 'Ready');
    mustHold(/gitaly|repositor/i.test(why), 'the status to name what failed', why);
    say(cluster, `The kubelet stand-in crashes Gitaly. ${why}`);

    recover();
    const again = await cluster.waitForCondition(GitLab, gitlab, ready);
    say(cluster, `Gitaly is back. ${conditionOf(again, 'Ready')}`);
    await hub.waitForCondition(WorkBundle, bundle, ready);
  },
};
