const UNCHANGED = /^[a-z_./]*$/;
const ACRONYMS = ['HTTP', 'URL', 'IP'];

/** The Operator SDK sets these words, and their plurals, apart before it looks for other boundaries. */
function isolating(key: string, acronym: string): string {
  return key.replace(new RegExp(`${acronym}s?`), (word, index: number) => {
    const isLast = index + word.length === key.length;
    return `${index > 0 || isLast ? '_' : ''}${word.toUpperCase()}${isLast ? '' : '_'}`;
  });
}

/** What the Operator SDK makes of each key of a spec: `nodePool` and `node-pool` both become `node_pool`. */
export function snakeCase(key: string): string {
  if (UNCHANGED.test(key)) return key;
  const spaced = key.replace(/([a-z])(\d+)([a-z]\d+)/gi, '$1 $2 $3').replace(/^ +|(?<! ) +$/g, '');
  const snake = ACRONYMS.reduce(isolating, spaced)
    .replace(/[ -]/g, '_')
    .replace(/(?<=[^_][a-z])(?=[A-Z])|(?<=[^_])(?=[A-Z][a-z])/g, '_')
    .toLowerCase();
  return /^[A-Z]/.test(spaced) && !/^(?:http|url|ip)(?:_|$)/.test(snake) ? `_${snake}` : snake;
}
