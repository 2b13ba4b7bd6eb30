import { CONFIGURATION_FILE } from '../../model/policy.ts';

/** The files of an example that needs a configuration. */
export function configured(text: string): Record<string, string> {
  return { [CONFIGURATION_FILE]: `${text}\n` };
}
