export function reviewPullRequest(_options: {
  target: string;
  dryRun: boolean;
  env: NodeJS.ProcessEnv;
}): Promise<number> {
  throw new Error('The review command is not written yet');
}
