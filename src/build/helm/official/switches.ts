import { fix, setTo } from '../../../model/fix.ts';
import { isMap, mapAt, type Path } from '../../../model/value.ts';
import { type Chart, named } from './chart.ts';
import { CUSTOM_SECRETS } from './secrets.ts';

/** Each section that does nothing unless its `enabled` is on, with what is then missing. */
function sectionsOf(chart: Chart): [Path, string][] {
  const sections: [Path, string][] = [
    [['AWX'], 'The chart installs the operator and creates no AWX'],
    [['AWX', 'postgres'], 'The chart creates no database Secret, and the operator runs a database of its own'],
  ];
  if (!chart.has('customSecrets')) return sections;
  return [
    ...sections,
    [['customSecrets'], 'The chart creates none of these Secrets'],
    ...Object.keys(CUSTOM_SECRETS).map((key): [Path, string] => [
      ['customSecrets', key],
      'The chart does not create this Secret',
    ]),
    ...['postgres', 'projects'].map((key): [Path, string] => [
      ['customVolumes', key],
      'The chart does not create this volume',
    ]),
  ];
}

function checkSwitch(chart: Chart, section: Path, outcome: string): void {
  const path = [...section, 'enabled'];
  const enabled = chart.given(path);
  const at = chart.ref(path);
  if (typeof enabled === 'string' && /^(?:false|no|off|0)$/i.test(enabled)) {
    chart.report(
      'helm-not-enabled',
      path,
      `${named(path)} is a string, and to Helm every string that is not empty means on. Write \`false\` without quotes.`,
      { fixes: () => [fix('Remove the quotes', setTo(at, false))] },
    );
  }
  // An explicit `false` is taken as meant. So is a section whose parts are all off.
  const settings = Object.values(mapAt(chart.given(section), [])).filter(
    (each) => !isMap(each) || each.enabled !== false,
  );
  if (enabled !== undefined || !settings.length || (chart.release.partial && !chart.release.byHand)) return;
  const spec = [...section, 'spec'];
  chart.report(
    'helm-not-enabled',
    chart.given(spec) === undefined ? section : spec,
    `${outcome}, because ${named(path)} is off by default. Set it to \`true\`, or remove the settings.`,
    { fixes: () => [fix('Enable it', setTo(at, true))] },
  );
}

/** Reports settings that are ignored for want of `enabled: true`. */
export function checkSwitches(chart: Chart): void {
  for (const [section, outcome] of sectionsOf(chart)) {
    const [parent = ''] = section;
    if (section.length === 1 || parent === 'customVolumes' || chart.isOn([parent, 'enabled'])) {
      checkSwitch(chart, section, outcome);
    }
  }
}
