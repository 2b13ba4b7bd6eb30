import type { ErrorCode, YAMLError } from 'yaml';

const MISALIGNED = 'a line is not indented in step with the lines around it';

const REASONS: Readonly<Partial<Record<ErrorCode, string>>> = {
  BAD_ALIAS: 'a value starts with `*` or `&` and is not quoted',
  BAD_DQ_ESCAPE: 'a backslash within double quotes starts an unknown escape',
  BAD_INDENT: MISALIGNED,
  BAD_SCALAR_START: 'a value starts with a character that needs quotes',
  BLOCK_AS_IMPLICIT_KEY: 'a second `key:` follows a value, because a line is indented too far or a value needs quotes',
  BLOCK_IN_FLOW: 'an indented block stands within brackets',
  MULTILINE_IMPLICIT_KEY: 'a line lacks its `: `, or is not indented in step with the next',
  RESOURCE_EXHAUSTION: 'it is nested too deeply',
  TAB_AS_INDENT: 'a line is indented with a tab',
  TAG_RESOLVE_FAILED: 'a value starts with `!`, which YAML reads as a tag',
  UNEXPECTED_TOKEN: 'there is text where none may stand, as after a closing quote or on a misaligned line',
};

/** Our own words for the parser's complaint. Its messages can quote the text, and so a credential. */
export function describeSyntaxError({ code, message }: YAMLError): string {
  if (/^Flow (?:map|sequence)/.test(message)) return 'a bracket is not closed';
  if (code !== 'MISSING_CHAR') return REASONS[code] ?? 'it breaks the rules of YAML';
  if (message.includes('closing')) return 'a quote is not closed';
  return /Implicit map keys/.test(message)
    ? 'a line in a map lacks its `: `'
    : `a separator is missing, or ${MISALIGNED}`;
}
