export function serve(_env: NodeJS.ProcessEnv): Promise<void> {
  throw new Error('The App is not written yet');
}
