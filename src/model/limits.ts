/** Bounds on untrusted input, each well above real use. docs/security.md lists them. */
export const LIMITS = {
  files: 500_000,
  fileBytes: 16 * 1024 * 1024,
  yamlDepth: 100,
  /** Values in one file once its aliases are expanded. */
  yamlValues: 1_000_000,
  /** Bases within bases, charts within charts. */
  includeDepth: 40,
  symlinkHops: 16,
} as const;
