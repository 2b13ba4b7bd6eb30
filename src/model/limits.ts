/** Bounds on untrusted input, each well above real use. docs/security.md lists them. */
export const LIMITS = {
  files: 500_000,
  fileBytes: 16 * 1024 * 1024,
  yamlDepth: 100,
  /** YAML within a string within YAML. */
  stringDepth: 10,
  /** Values in one file once its aliases are expanded. */
  yamlValues: 1_000_000,
  /** Bases within bases, charts within charts. */
  includeDepth: 40,
  symlinkHops: 16,
} as const;
