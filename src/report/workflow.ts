import type { Review } from '../model/review.ts';

const escaped = (text: string, reserved: RegExp): string => text.replace(reserved, encodeURIComponent);

/** GitHub Actions commands that put each finding on its line. */
export function workflowAnnotations({ findings, notChecked }: Review): string {
  const command = (level: string, properties: Record<string, string | number>, message: string): string => {
    const list = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`);
    return `::${level} ${list.join(',')}::${escaped(message, /[%\r\n]/g)}\n`;
  };
  return [
    ...findings.map(({ severity, file, line, endLine, rule, message }) =>
      command(severity, { file, line, endLine, title: rule }, message),
    ),
    ...notChecked.map(({ file, reason }) => command('notice', { file, title: 'Not checked' }, reason)),
  ].join('');
}
