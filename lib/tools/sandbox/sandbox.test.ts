import { describe, expect, test } from 'vitest';
import { applyChanges } from '@/lib/conversation/tool-state';
import { bashSource } from './bash';
import { fileOfBytes } from './entries';
import { textFiles } from './file-system';
import { memorySource } from './memory';
import { shellWorker } from './shell';
import { textEditorSource } from './text-editor';

/** The three tools on one state. A call gives its content, behind "! " where it is an error. */
function sandbox(texts = {}, editor = { type: 'text_editor_20250728' }) {
  const box = {
    state: textFiles(texts),
    changes: undefined,
    async call(source, input) {
      const { output, changes } = await source({ id: 'id', name: 'tool', input }, box.state);
      box.changes = changes;
      box.state = applyChanges(box.state, [changes]);
      return output.isError ? `! ${output.content}` : output.content;
    },
    bash: (command) =>
      box.call(bashSource(shellWorker.run), typeof command === 'string' ? { command } : command),
    memory: (command, input) => box.call(memorySource, { command, ...input }),
    edit: (command, input) => box.call(textEditorSource(editor), { command, ...input }),
    text: (path) => box.state[`file:${path}`]?.text,
  };
  return box;
}

describe('memory', () => {
  const path = '/memories/notes.md';

  test('creates, edits, lists, renames and deletes', async () => {
    const { memory, text } = sandbox();
    expect(await memory('create', { path, file_text: 'one\ntwo\n' })).toBe(
      `File created successfully at: ${path}`,
    );
    expect(await memory('insert', { path, insert_line: 0, insert_text: 'zero\n' })).toBe(
      `The file ${path} has been edited.`,
    );
    expect(await memory('str_replace', { path, old_str: 'two', new_str: '$& 2' })).toBe(
      'The memory file has been edited.\n     1\tzero\n     2\tone\n     3\t$& 2',
    );
    expect(await memory('view', { path, view_range: [2, -1] })).toBe(
      `Here's the content of ${path} with line numbers:\n     2\tone\n     3\t$& 2`,
    );
    await memory('rename', { old_path: path, new_path: '/memories/a/b.md' });
    expect(text('/memories/a/b.md')).toBe('zero\none\n$& 2\n');
    expect(await memory('view', { path: '/memories/' })).toMatch(
      /:\n14B\t\/memories\n14B\t\/memories\/a\n14B\t\/memories\/a\/b.md$/,
    );
    expect(await memory('delete', { path: '/memories/a' })).toBe('Successfully deleted /memories/a');
    expect(text('/memories/a/b.md')).toBeUndefined();
  });

  test('lists two levels, without hidden items', async () => {
    const { memory } = sandbox({ '/memories/.x': '', '/memories/node_modules/y': '', '/memories/a/b/c': '' });
    expect((await memory('view', { path: '/memories' })).split('\n').slice(1)).toEqual([
      '0B\t/memories',
      '0B\t/memories/a',
      '0B\t/memories/a/b',
    ]);
  });

  test.each([
    [
      'view',
      { path: '/memories/none' },
      'The path /memories/none does not exist. Please provide a valid path.',
    ],
    ['view', { path, view_range: [9, 10] }, 'Invalid `view_range`'],
    ['view', { path: 7 }, 'Invalid `path`'],
    ['create', { path }, 'file_text'],
    ['create', { path: `${path}/x`, file_text: '' }, 'is not a directory'],
    ['create', { path: '/memories', file_text: '' }, 'is a directory'],
    ['str_replace', { path, old_str: 'x' }, 'old_str `x` did not appear verbatim'],
    ['str_replace', { path, old_str: 'a' }, 'Multiple occurrences of old_str `a` in lines: 1, 3.'],
    ['str_replace', { path, old_str: '' }, 'Invalid `old_str`'],
    ['insert', { path, insert_line: 4, insert_text: '' }, 'lines of the file: [0, 3]'],
    ['delete', { path: '/memories/.' }, 'itself cannot be deleted'],
    ['rename', { old_path: path, new_path: path }, 'already exists'],
    ['rename', { old_path: path, new_path: `${path}/x` }, 'into itself'],
    ['constructor', {}, '`command` must be one of'],
  ])('refuses %s %j', async (command, input, message) => {
    const box = sandbox({ [path]: 'aa\nb\na\n' });
    expect(await box.memory(command, input)).toSatisfy(
      (text) => text.startsWith('! ') && text.includes(message),
    );
    expect(box.changes).toBeUndefined();
  });

  test.each(['/workspace/a', '/memories/../workspace/a', '/memories2/a', 'a', '/memories/out/a'])(
    'does not reach %s',
    async (outside) => {
      const { memory, bash } = sandbox({ a: 'private', [path]: '' });
      await bash('ln -s /workspace /memories/out');
      expect(await memory('view', { path: outside })).toContain('is outside /memories');
      expect(await memory('rename', { old_path: path, new_path: outside })).toContain('is outside /memories');
    },
  );
});

describe('text editor', () => {
  test.each([
    ['', 0, 'x', 'x'],
    ['a', 1, 'x\n', 'a\nx\n'],
    ['a\nb', 1, 'x\n', 'a\nx\nb'],
    ['a\n', 1, 'x', 'a\nx\n'],
    ['a\r\nb\r\n', 1, 'x\r\n', 'a\r\nx\r\nb\r\n'],
  ])('inserts into %j', async (before, insert_line, insert_text, after) => {
    const { edit, text } = sandbox({ f: before });
    await edit('insert', { path: 'f', insert_line, insert_text });
    expect(text('/workspace/f')).toBe(after);
  });

  test('undoes edits in the versions that can', async () => {
    const { edit, text } = sandbox({}, { type: 'text_editor_20250124' });
    await edit('create', { path: '/f', file_text: 'a\n' });
    await edit('insert', { path: '/f', insert_line: 1, new_str: 'b' });
    expect(text('/f')).toBe('a\nb\n');
    await edit('undo_edit', { path: '/f' });
    expect(text('/f')).toBe('a\n');
    await edit('undo_edit', { path: '/f' });
    expect(text('/f')).toBeUndefined();
    expect(await edit('undo_edit', { path: '/f' })).toBe('! No edit history found for /f.');
    expect(await sandbox().edit('undo_edit', { path: '/f' })).toContain('must be one of');
  });

  test('keeps to max_characters without splitting a character', async () => {
    const { edit } = sandbox({ f: '😀'.repeat(500) }, { type: 'text_editor_20250728', max_characters: 202 });
    const shown = await edit('view', { path: 'f' });
    expect(shown.length).toBeLessThan(240);
    expect(shown.isWellFormed()).toBe(true);
  });

  test('the memory tool shows an image too', async () => {
    const { memory, bash } = sandbox();
    await bash('mkdir -p /memories; echo iVBORw0KGgoA | base64 -d > /memories/a.png');
    expect(await memory('view', { path: '/memories/a.png' })).toMatchObject([{ type: 'image' }]);
  });

  test('shows an image, and no other binary file', async () => {
    const { edit, bash } = sandbox();
    await bash('echo iVBORw0KGgoA | base64 -d > a.jpg; echo AP8A | base64 -d > a.png');
    expect(await edit('view', { path: 'a.jpg' })).toMatchObject([
      { source: { media_type: 'image/png', data: 'iVBORw0KGgoA' } },
    ]);
    expect(await edit('view', { path: 'a.png' })).toContain('not a UTF-8 text file');
  });
});

describe('bash', () => {
  test('shares its files with the editor, modes, links and empty folders included', async () => {
    const box = sandbox();
    await box.bash(
      `mkdir empty; cat > run.sh <<'END'\necho "  héllo"\nEND\nchmod +x run.sh; ln -s run.sh link`,
    );
    await box.edit('str_replace', { path: 'link', old_str: 'héllo', new_str: 'wörld' });
    expect(box.changes).toEqual({
      'file:/workspace/run.sh': { type: 'text', text: 'echo "  wörld"\n', mode: 0o755 },
    });
    expect(await box.bash('./run.sh; ls; readlink link')).toBe('  wörld\nempty\nlink\nrun.sh\nrun.sh');
    expect(box.changes).toEqual({});
    await box.bash('rm -r ./*');
    expect(Object.keys(box.state)).toEqual(['shell']);
  });

  test('keeps its directory and variables until a restart', async () => {
    const { bash } = sandbox();
    await bash(`mkdir d; cd d; A='$(echo no) "é'; export B=$'1\\n2'; C=(x 'y z'); readonly D=4`);
    expect(await bash('pwd; echo "$A" "${C[1]}" $D; printenv B; bash -c \'echo "[$A]"\'')).toBe(
      '/workspace/d\n$(echo no) "é y z 4\n1\n2\n[]',
    );
    expect(await bash('cd -')).toBe('/workspace');
    await bash('cd d');
    await bash({ restart: true });
    expect(await bash('pwd; echo "[$A]"; ls')).toBe('/workspace\n[]\nd');
  });

  test('keeps the line breaks in arrays', async () => {
    const { bash } = sandbox();
    await bash(`list=($'a\\nb' c); declare -A table; table[key]=$'d\\ne'`);
    expect(await bash('printf "[%s]" "${list[@]}" "${table[key]}"')).toBe('[a\nb][c][d\ne]');
  });

  test('reports failure, and outlives an exit', async () => {
    const { bash } = sandbox();
    await bash('A=1');
    expect(await bash('echo out; echo err >&2; touch made; exit 3')).toBe('! out\nerr\nExit status 3');
    expect(await bash('echo (')).toMatch(/^! .*(syntax|Parse) error/);
    expect(await bash('set -eu; echo $A; ls')).toBe('1\nmade');
    expect(await bash('true')).toBe('(no output)');
    expect(await bash({})).toContain('Give a `command`');
  });

  test('has none of the host', async () => {
    const { bash } = sandbox();
    expect(await bash(`cat ${import.meta.filename}`)).toContain('No such file');
    expect(await bash('printenv VITEST')).toBe('! Exit status 1');
    expect(await bash('type curl')).toContain('not found');
    expect(await bash('echo a | gzip')).toContain('gzip: command not found');
  });

  test('works on a file of more than 100,000 lines', async () => {
    const { bash } = sandbox({ '/workspace/big.csv': 'a,2\n'.repeat(110_000) });
    const commands = [
      `awk -F, '{ s += $2 } END { print s }' big.csv`,
      'cut -d, -f2 big.csv | wc -l',
      'rg -c a big.csv',
    ];
    expect(await bash(commands.join('; '))).toBe('220000\n110000\n110000');
  });

  test('refuses a range that it would cut short', async () => {
    const { bash } = sandbox({ '/workspace/count.sh': 'echo {1..20000} | wc -w' });
    expect(await bash('echo {1..10000} {0..90000..10} "{1..20000}" | wc -w')).toBe('19002');
    for (const command of ['echo {0..10000}', 'echo $(echo a{20000..1})', 'bash count.sh'])
      expect(await bash(command)).toContain('Use seq');
  });

  test('limits output and files', async () => {
    const box = sandbox();
    expect(await box.bash('seq 20000')).toMatch(/^1\n[^]{14990,15010}characters left out[^]+20000$/);
    expect(await box.bash('x=a; for i in {1..20}; do x=$x$x; done')).toContain('too large to keep');
    expect(await box.bash('echo "[$x]"')).toBe('[]');
    expect(await box.bash('touch f{1..5001}')).toContain('more than 5000 files');
    expect(box.changes).toBeUndefined();
    expect(await box.edit('create', { path: 'f', file_text: 'x'.repeat(21 * 2 ** 20) })).toContain('20 MB');
  });
});

describe('a file that is not UTF-8', () => {
  const latin1 = fileOfBytes(Buffer.from('café x\n', 'latin1'));
  const withUpload = () => {
    const box = sandbox({ 'utf8.txt': 'café \ufffd x\n' });
    box.state = { ...box.state, 'file:/workspace/a': latin1 };
    return box;
  };

  test.each([
    'sed -i s/x/y/ a',
    'sed -i s/x/é/ a; cat a',
    'mv a b; sed -i s/x/y/ b',
    'grep x a >> a',
    'cat a | sort > b',
  ])('is not corrupted by `%s`', async (command) => {
    const box = withUpload();
    const before = box.state;
    expect(await box.bash(command)).toMatch(/^! .* is not UTF-8.* Nothing was changed\.$/);
    expect(box.state).toEqual(before);
  });

  test('can be read and copied, beside work on other files', async () => {
    const box = withUpload();
    await box.bash('head -1 a > b; wc -c a > size; sed -i s/x/y/ utf8.txt; echo ñ > n');
    expect(box.state['file:/workspace/b']).toEqual(latin1);
    expect([box.text('/workspace/utf8.txt'), box.text('/workspace/n')]).toEqual(['café \ufffd y\n', 'ñ\n']);
  });
});
