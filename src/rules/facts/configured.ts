export const CONFIGURATION_FILE = '.github/awx-policy.yml';

/** The files of an example that needs a configuration. */
export function configured(text: string): Record<string, string> {
  return { [CONFIGURATION_FILE]: `${text}\n` };
}
