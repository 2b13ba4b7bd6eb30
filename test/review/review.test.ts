import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { markdownReport } from '../../src/report/markdown.ts';
import { review } from '../../src/review/review.ts';
import { memoryTree } from '../../src/tree/memory.ts';
import { exampleFiles, fixFiles, NOW, renderFiles, reviewFiles } from '../support/repository.ts';

const CONFIGURATION = '.github/awx-policy.yml';
const site = (spec, files?, release?) => exampleFiles({ spec, files, release });
const loose = (spec) => ({ 'awx.yaml': site(spec)['awx.yaml'] });
const under = (directory, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${directory}/${path}`, text]));
const env = (...pairs) =>
  `web_extra_env: |\n${pairs.map(([name, value]) => `  - name: ${name}\n    value: ${value}\n`).join('')}`;
const places = (findings) => findings.map(({ severity, file, line }) => `${severity} ${file}:${line}`);

function overlays(base, specs) {
  const overlay = (spec, index) =>
    under(`sites/${index}`, {
      'kustomization.yaml': `namespace: site-${index}\nresources: [../../base]\npatches:\n  - path: awx.yaml\n`,
      ...loose(spec),
    });
  return Object.assign(under('base', site(base)), ...specs.map(overlay));
}

describe('one cause', () => {
  test('gets one finding, however many overlays it breaks', () => {
    const { findings } = reviewFiles(overlays(env(['A', 'true']), ['replicas: 1', 'replicas: 2']));
    expect(places(findings)).toEqual(['error base/awx.yaml:8']);
    expect(findings[0].installations).toEqual(['AWX site-0/awx', 'AWX site-1/awx']);
  });

  test('is not blamed on the companion of a refused field', () => {
    expect(places(reviewFiles(site('image: example.com/awx\nimage_version: 24.6')).findings)).toEqual([
      'error awx.yaml:7',
    ]);
  });
});

describe('against a base', () => {
  const broken = env(['A', 'true']);

  test('an old fault does not block, even when it moves, and a new one does', () => {
    const review = reviewFiles(site(env(['FIRST', '1'], ['A', 'true'])), site(broken));
    expect([places(review.findings), places(review.existing)]).toEqual([['error awx.yaml:8'], ['error awx.yaml:10']]);
  });

  test('an old fault stays old when its directory is renamed', () => {
    const review = reviewFiles(under('new', site(broken)), under('old', site(broken)));
    expect([review.blocks, review.existing.length]).toEqual([false, 1]);
  });

  test('an old fault is new to an overlay that stops overriding it, and not fixed while another has it', () => {
    const [overriding, inheriting] = [
      overlays(broken, ['replicas: 1', env(['A', 'x'])]),
      overlays(broken, ['replicas: 1', 'replicas: 2']),
    ];
    expect(places(reviewFiles(inheriting, overriding).findings)).toEqual(['error base/awx.yaml:8']);
    const touched = { ...overriding, 'base/awx.yaml': `${overriding['base/awx.yaml']}# A comment.\n` };
    expect(reviewFiles(touched, inheriting)).toMatchObject({ blocks: false, fixed: [], existing: [{ line: 8 }] });
  });

  test('an installation that is split in two, or loses its namespace in a move, is not deleted', () => {
    const before = under('old', site('replicas: 1'));
    const moves = [
      { ...under('a', site('replicas: 1')), ...under('b', site('replicas: 1')) },
      under('new', loose('replicas: 1')),
      {},
    ];
    expect(
      moves.map((files) => reviewFiles(files, before).findings.some(({ rule }) => rule === 'installation-deleted')),
    ).toEqual([false, false, true]);
  });

  test('a repaired fault is listed as fixed', () => {
    const review = reviewFiles(site(env(['A', '"true"'])), site(broken));
    expect([review.findings, places(review.fixed)]).toEqual([[], ['error awx.yaml:8']]);
  });

  test('only the installations that read a changed file are reviewed', () => {
    const review = reviewFiles(
      overlays('replicas: 1', ['web_replicas: 3', broken]),
      overlays('replicas: 1', ['web_replicas: 2', broken]),
    );
    expect([review.installations.map(({ label }) => label), review.existing]).toEqual([['AWX site-0/awx'], []]);
    expect(review.installations[0].objects).toEqual([
      {
        object: 'Deployment awx-web',
        change: 'changed',
        diff: expect.stringMatching(/^@@ spec\n[\s\S]*- {2}replicas: 2\n\+ {2}replicas: 3/),
      },
    ]);
  });

  test('a refused resource has no rendered diff, since its defaults would never be applied', () => {
    const [{ objects, impact }] = reviewFiles(site('web_replicas: many'), site('web_replicas: 2')).installations;
    expect([objects, impact]).toEqual([[], [expect.stringMatching(/refuses the resource/)]]);
  });

  test('a missing file blocks only if the build worked before and git does not ignore it', () => {
    const before = site('replicas: 1');
    const after = {
      ...before,
      'kustomization.yaml': before['kustomization.yaml'].replace('awx.yaml', 'awx.yaml\n  - gone.yaml'),
    };
    expect(places(reviewFiles(after, before).findings)).toEqual(['error kustomization.yaml:5']);
    for (const review of [reviewFiles(after), reviewFiles({ ...after, '.gitignore': 'gone.yaml\n' }, before)]) {
      expect([review.blocks, review.notChecked.length]).toEqual([false, 1]);
    }
  });

  test('a file that stops parsing is neither a deletion nor a repair', () => {
    const review = reviewFiles({ ...site(broken), 'awx.yaml': `${site(broken)['awx.yaml']}\t[` }, site(broken));
    expect([review.findings.map(({ rule }) => rule), review.fixed]).toEqual([['yaml-syntax'], []]);
  });

  test('the fingerprint survives moved lines and changed values', () => {
    const [first, second] = [broken, `replicas: 2\n${env(['B', 'x'], ['A', '5'])}`].map(
      (spec) => reviewFiles(site(spec)).findings[0],
    );
    expect(second.fingerprint).toBe(first.fingerprint);
  });
});

describe('what is uncertain does not block', () => {
  test.each([
    '${COUNT}',
    '"{{ count }}"',
    '{{ count }}',
    '[count]',
    '<path:a#b>',
    '__COUNT__',
    '$(COUNT)',
    '"#{COUNT}#"',
    '${{ env.COUNT }}',
    '((count))',
  ])('the placeholder %s', (value) => {
    expect(reviewFiles(site(`web_replicas: ${value}`)).findings).toEqual([]);
  });

  test('nor a required field that a git-ignored patch may supply', () => {
    const files = exampleFiles({ kind: 'EDA', spec: 'admin_user: admin', files: { '.gitignore': 'local.yaml\n' } });
    expect(reviewFiles(files).blocks).toBe(true);
    files['kustomization.yaml'] += 'patches:\n  - path: local.yaml\n';
    expect(reviewFiles(files).blocks).toBe(false);
  });

  test('nor a name with a placeholder in it', () => {
    expect(reviewFiles(site('secret_key_secret: "[service]-key"')).blocks).toBe(false);
  });

  test('but a placeholder does not excuse a misspelt field', () => {
    expect(reviewFiles(site('web_replica: ${COUNT}')).blocks).toBe(true);
  });

  test('a fault of an assumed release, unless every release has it', () => {
    expect(places(reviewFiles(loose('tower_ingress_type: Ingress')).findings)).toEqual(['warning awx.yaml:6']);
    expect(places(reviewFiles(loose('web_replicas: "2"')).findings)).toEqual(['error awx.yaml:6']);
  });
});

describe('the configuration', () => {
  const broken = site('web_replicas: "2"');
  const { rule } = reviewFiles(broken).findings[0];
  const waiver = (expires) => ({
    [CONFIGURATION]: `waivers:\n  - {rule: ${rule}, paths: ["**"], reason: Lab, expires: ${expires}}\n`,
  });

  test('comes from the base', () => {
    const review = reviewFiles({ ...broken, [CONFIGURATION]: 'exclude: ["**"]\n' }, site('replicas: 1'));
    expect([review.blocks, review.notes.length]).toEqual([true, 1]);
  });

  test('may waive a finding up to and including a day', () => {
    const review = reviewFiles({ ...broken, ...waiver('2027-01-02') });
    expect([review.blocks, review.waived.map(({ reason }) => reason)]).toEqual([false, ['Lab']]);
  });

  test('blocks a change to the installation once the waiver has expired', () => {
    const base = { ...broken, ...waiver('2027-01-01') };
    const touching = reviewFiles({ ...base, 'awx.yaml': `# A comment.\n${base['awx.yaml']}` }, base);
    expect([touching.blocks, touching.notes]).toEqual([true, [expect.stringMatching(/expired on 2027-01-01/)]]);
    expect(reviewFiles({ ...base, 'README.md': '' }, base).blocks).toBe(false);
  });

  test('blocks while it is invalid, but not the change that repairs it', () => {
    const base = site('replicas: 1', { [CONFIGURATION]: 'exclud: []\n' });
    expect(reviewFiles({ ...base, 'README.md': '' }, base).blocks).toBe(true);
    expect(reviewFiles({ ...base, [CONFIGURATION]: 'exclude: []\n' }, base).blocks).toBe(false);
  });
});

describe('fixes', () => {
  test('one that would bring a new finding is not offered', () => {
    expect(reviewFiles(site('web_replicas: "-2"')).findings[0].fix).toBeUndefined();
    expect(reviewFiles(site('web_replicas: "2"')).findings[0].fix.patches[0].added).toEqual(['  web_replicas: 2']);
  });

  test('a crowd in one installation is proved together, and the one that fails is still found', () => {
    const variables = Array.from({ length: 40 }, (_, index) => [`V${index}`, index]);
    const { findings } = reviewFiles(site(`${env(...variables)}web_replicas: "-2"`));
    expect(findings.map(({ fix }) => fix !== undefined)).toEqual([...variables.map(() => true), false]);
  });

  test('of many, only the one that fails is withheld', () => {
    const { findings } = reviewFiles(
      overlays(
        'replicas: 1',
        ['"1"', '"-1"', '"3"'].map((count) => `web_replicas: ${count}`),
      ),
    );
    expect(findings.map(({ fix }) => fix !== undefined)).toEqual([true, false, true]);
  });

  test("a warning's fix can be left untried, and the review says so", () => {
    const head = memoryTree(site(`${env(['A', 'true'])}extra_settings: [{setting: a, value: 1}]`));
    const [quick, full] = [true, false].map((fixesForErrorsOnly) => review({ head, now: NOW, fixesForErrorsOnly }));
    expect([quick, full].map(({ findings }) => findings.map(({ fix }) => fix !== undefined))).toEqual([
      [true, false],
      [true, true],
    ]);
    expect([quick.notes, full.notes]).toEqual([[expect.stringContaining('errors only')], []]);
  });

  test('files as people save them get the same findings, and keep their form', async () => {
    const clean = site(`web_replicas: "2" # two\n${env(['A', 'true'], ['B', '5'])}`);
    const repaired = fixFiles(clean);
    expect(reviewFiles(repaired).findings).toEqual([]);
    const habits = fc.record({ crlf: fc.boolean(), bom: fc.boolean(), indent: fc.nat(3), emptyDocument: fc.boolean() });
    await fc.assert(
      fc.property(habits, ({ crlf, bom, indent, emptyDocument }) => {
        const save = (text) =>
          (bom ? '\uFEFF' : '') +
          (text.replace(/^(?=.)/gm, ' '.repeat(indent)) + (emptyDocument ? '---\n' : '')).replaceAll(
            '\n',
            crlf ? '\r\n' : '\n',
          );
        const saved = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)]));
        expect(places(reviewFiles(saved(clean)).findings)).toEqual(places(reviewFiles(clean).findings));
        expect(fixFiles(saved(clean))).toEqual(saved(repaired));
      }),
      { seed: 1, numRuns: 20 },
    );
  });
});

test.each([
  ['a variable', site(env(['API_TOKEN', '73917391']))],
  ['a setting', site('extra_settings:\n  - setting: SOCIAL_AUTH_SECRET\n    value: x73917391')],
  ['a block', site('extra_settings:\n  - setting: A_KEY\n    value: |\n      [x73917391]\n      [x73917391]')],
  ['a setting with its name misplaced', site('extra_settings:\n  - value: \'"73917391"\'\n    name: A_KEY')],
  ['a key', site('extra_settings:\n  - A_PASSWORD=73917391: x')],
  ['a neighbour', site(env(['API_TOKEN', 'x73917391'], ['A', 'true']))],
  ['an invented field', site('admin_password: x73917391')],
  [
    'a Secret',
    site('replicas: 1', {
      's.yaml':
        'apiVersion: v1\nkind: Secret\nmetadata: {name: awx-admin-password}\nstringData:\n  password: 73917391\n',
    }),
  ],
])('a credential in %s is in no output', (_, files) => {
  const review = reviewFiles(files, site('replicas: 1'));
  expect(review.findings).toContainEqual(expect.objectContaining({ severity: 'error', nearCredential: true }));
  const printable = JSON.stringify([review, renderFiles(files)], (key, value) =>
    key === 'edits' || key === 'fingerprint' ? undefined : value,
  );
  expect(printable + markdownReport(review, { maxBytes: 60_000 })).not.toContain('73917391');
});
