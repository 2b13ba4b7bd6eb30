import { UNKNOWN } from '../../../model/placeholder.ts';
import { code } from '../../../model/wording.ts';
import { printed } from '../python-text.ts';
import { Expression, JinjaSyntaxError, type Scope, UNDEFINED } from './expression.ts';

export interface Failure {
  readonly offset: number;
  /** A clause that never quotes the text, which may be a credential. */
  readonly reason: string;
  readonly isUndefinedName?: boolean;
}

export interface Expansion {
  /** With a placeholder for each part that is unknown or fails. */
  readonly text: string;
  readonly failure?: Failure;
}

const BLOCK_TAGS = /^(?:if|for|macro|call|filter|block|with|autoescape)$/;
const OTHER_TAGS = /^(?:else|elif|set|endset|include|import|from|extends|print)$/;

/** Expands a string as Ansible does. Of the statements, only `raw` is followed: any other makes the text unknown. */
export function expandTemplate(source: string, scope: Scope): Expansion {
  const opening = /\{([{%#])(-?)/g;
  const open: { tag: string; offset: number }[] = [];
  let text = '';
  let position = 0;
  let hasStatements = false;
  let undefinedName: Failure | undefined;
  const broken = (offset: number, reason: string): Expansion => ({ text: UNKNOWN, failure: { offset, reason } });
  /** Moves past the next match, and returns the text before it. */
  const upTo = (closing: RegExp): string | undefined => {
    closing.lastIndex = position;
    const match = closing.exec(source);
    if (!match) return undefined;
    const skipped = source.slice(position, match.index);
    position = closing.lastIndex;
    return skipped;
  };
  for (let mark = opening.exec(source); mark; mark = opening.exec(source)) {
    const { index: offset, 1: kind, 2: trims } = mark;
    const before = source.slice(position, offset);
    text += trims ? before.trimEnd() : before;
    position = opening.lastIndex;
    if (kind === '#') {
      if (upTo(/-#\}\s*|#\}\n?/g) === undefined) return broken(offset, '`{#` starts a comment that never ends');
    } else if (kind === '{') {
      try {
        const expression = new Expression(source, position, scope);
        const result = expression.evaluate();
        if (result === UNDEFINED) {
          undefinedName ??= { offset, isUndefinedName: true, reason: 'the braces hold a name that is not defined' };
        }
        text += result === undefined || result === UNDEFINED ? UNKNOWN : printed(result);
        position = expression.end;
        upTo(/-\}\}\s*|\}\}/g);
      } catch (error) {
        if (error instanceof JinjaSyntaxError) return broken(offset, 'what follows `{{` is not a Jinja expression');
        throw error;
      }
    } else {
      const tag = /^\+?\s*(\w+)/.exec(upTo(/-%\}\s*|(?<=\braw ?)%\}|%\}\n?/g) ?? '')?.[1] ?? '';
      if (tag === 'raw') {
        const raw = upTo(/\{%[-+]?\s*endraw\s*(?:-%\}\s*|%\}\n?)/g);
        if (raw === undefined) return broken(offset, '`{% raw %}` has no `{% endraw %}`');
        text += raw;
      } else if (BLOCK_TAGS.test(tag)) open.push({ tag, offset });
      else if (!OTHER_TAGS.test(tag) && tag !== `end${open.pop()?.tag}`) {
        return broken(offset, 'what follows `{%` is not a Jinja statement that can stand here');
      }
      hasStatements ||= tag !== 'raw';
    }
    opening.lastIndex = position;
  }
  const [unclosed] = open;
  if (unclosed) return broken(unclosed.offset, `${code(unclosed.tag)} has no ${code(`end${unclosed.tag}`)}`);
  if (hasStatements) return { text: UNKNOWN };
  text += source.slice(position);
  // Ansible restores a final newline that a closing tag swallowed.
  return { text: source.endsWith('\n') && !text.endsWith('\n') ? `${text}\n` : text, failure: undefinedName };
}
