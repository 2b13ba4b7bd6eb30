export function register(_args: readonly string[], _env: NodeJS.ProcessEnv): Promise<void> {
  throw new Error('Registration is not written yet');
}
