import { isReal, missingFiles, PROJECTS } from '@keelson/sandbox/real';

const PROGRAMS = {
  ocm: "OCM's work agent, webhook and placement controller",
  'cert-manager': "cert-manager's controller and webhook",
  tekton: "Tekton's controller, webhook and resolvers",
};

/** One sentence for each of the other projects: whether the demo runs its real programs, or why not. */
export function describeBackEnds(): string[] {
  const lines = PROJECTS.map((project) => {
    if (isReal(project)) return `${PROGRAMS[project]} are real.`;
    const lacking = `, since KEELSON_REAL_DIR lacks ${missingFiles(project).join(', ')}`;
    return `${PROGRAMS[project]} are stand-ins${process.env.KEELSON_REAL_DIR ? lacking : ''}.`;
  });
  return [...lines, "OCM's registration, the kubelet and GitLab's health endpoint are stand-ins."];
}
