import type { Patch } from '../model/review.ts';
import { CODE_SPAN, fenceFor } from '../model/wording.ts';
import { patchLines } from './phrases.ts';

/** Text on one line that GitHub turns into no markup, link, mention or issue reference. */
export function inertText(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>&|~$!]|^[-+=#]|(?<=^\d+)[.)]/g, '\\$&')
    .replace(/[@#](?=\w)|:(?=\/\/|\w+:)|(?<=\bwww)\./gi, '$&\u200B');
}

/** A message with its code spans kept and all else made inert. */
export function inertMessage(message: string): string {
  const line = message.replace(/[\r\n]+/g, ' ');
  let result = '';
  let cursor = 0;
  for (const span of line.matchAll(CODE_SPAN)) {
    result += inertText(line.slice(cursor, span.index)) + span[0];
    cursor = span.index + span[0].length;
  }
  return result + inertText(line.slice(cursor));
}

export function codeBlock(lines: readonly string[], language: string): string {
  const fence = fenceFor(lines.join('\n'), 3);
  return [fence + language, ...lines, fence].join('\n');
}

export function patchBlock(patches: readonly Patch[]): string {
  return codeBlock(patches.flatMap(patchLines), 'diff');
}
