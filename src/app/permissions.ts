// What the App needs of its registration. A test keeps app.yml equal to this.

export const PERMISSIONS: Readonly<Record<string, string>> = {
  checks: 'write',
  contents: 'read',
  merge_queues: 'read',
  metadata: 'read',
  pull_requests: 'write',
};

export const EVENTS: readonly string[] = ['check_run', 'check_suite', 'merge_group', 'pull_request'];

/** Without these there can be no verdict at all. */
export const ESSENTIAL: readonly string[] = ['checks: write', 'contents: read', 'event pull_request'];

/** An App or one of its installations. */
interface Grant {
  readonly permissions: Readonly<Record<string, string | undefined>>;
  readonly events: readonly string[];
}

/** Such as `checks: write` and `event merge_group`. GitHub sends check events to any App that may write checks. */
export function lackingIn({ permissions, events }: Grant): string[] {
  return [
    ...Object.entries(PERMISSIONS)
      .filter(([name, level]) => permissions[name] !== level && permissions[name] !== 'write')
      .map(([name, level]) => `${name}: ${level}`),
    ...EVENTS.filter((event) => !event.startsWith('check_') && !events.includes(event)).map((each) => `event ${each}`),
  ];
}
