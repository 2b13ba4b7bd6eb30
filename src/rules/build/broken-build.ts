import type { Rule } from '../../model/rule.ts';

const listing = (file: string): Record<string, string> => ({ 'kustomization.yaml': `resources:\n  - ${file}\n` });

export const brokenBuild: Rule = {
  id: 'broken-build',
  severity: 'error',
  summary: 'The change breaks a build that worked at the merge base.',
  explanation:
    'A build that cannot be evaluated is normally only listed as not checked, since some repositories keep files out ' +
    'of Git on purpose. One that worked before this change and now stops, through a mistyped path for example, ' +
    'deploys nothing. Correct the line, commit the missing file, or list it in .gitignore if it is supplied later.',
  bad: [
    { spec: 'replicas: 1', files: listing('awx.yml'), before: { spec: 'replicas: 1', files: listing('awx.yaml') } },
  ],
  good: [
    { spec: 'replicas: 2', files: listing('awx.yaml'), before: { spec: 'replicas: 1', files: listing('awx.yaml') } },
  ],
};
