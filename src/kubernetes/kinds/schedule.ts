import type { Format } from '../names.ts';

const SHORTHANDS = ['yearly', 'annually', 'monthly', 'weekly', 'daily', 'midnight', 'hourly'];
const EVERY = /^@every [-+]?(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:ns|[uµμ]s|ms|s|m|h))+)$/;

interface Column {
  readonly noun: string;
  readonly least: number;
  readonly most: number;
  readonly names?: readonly string[];
}

const COLUMNS: readonly Column[] = [
  { noun: 'a minute', least: 0, most: 59 },
  { noun: 'an hour', least: 0, most: 23 },
  { noun: 'a day of the month', least: 1, most: 31 },
  { noun: 'a month', least: 1, most: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { noun: 'a day of the week', least: 0, most: 6, names: 'sun mon tue wed thu fri sat'.split(' ') },
];

const numberOf = (text: string): number => (/^\+?\d+$/.test(text) ? Number(text) : Number.NaN);

/** `*`, `5`, `1-5` or `mon-fri`, with an optional `/step`. */
function isRange(text: string, { least, most, names }: Column): boolean {
  const [range = '', step = '1', ...extraSteps] = text.split('/');
  const [from = '', to = from, ...extraEnds] = range.split('-');
  if (extraSteps.length || !(numberOf(step) > 0)) return false;
  if (from === '*' || from === '?') return true;
  const [start = Number.NaN, end = Number.NaN] = [from, to].map((each) =>
    names?.includes(each.toLowerCase()) ? names.indexOf(each.toLowerCase()) + least : numberOf(each),
  );
  return !extraEnds.length && least <= start && start <= end && end <= most;
}

export const SCHEDULE: Format = {
  flaw(text) {
    if (text.includes('TZ')) return 'not name a time zone';
    if (text.startsWith('@')) {
      return SHORTHANDS.includes(text.slice(1)) || EVERY.test(text) ? undefined : 'be a shorthand such as `@daily`';
    }
    const fields = text.trim().split(/\s+/);
    if (fields.length !== COLUMNS.length) return 'have five fields, as `0 2 * * *` has, or be such as `@daily`';
    const bad = COLUMNS.find((column, index) =>
      fields[index]?.split(',').some((part) => part && !isRange(part, column)),
    );
    return bad && `have ${bad.noun} from ${bad.least} to ${bad.most}`;
  },
  // Other crons take 7 for Sunday.
  repair: (text) => [text.trim().toLowerCase().replace(/^@?/, '@'), text.replace(/(?<=[ ,])7$/, '0')],
};
