import { act, render, screen, waitFor, within } from '@testing-library/react'
import { userEvent } from '@testing-library/user-event'
import { structuredPatch } from 'diff'
import fc from 'fast-check'
import { beforeEach, describe, expect, test, vi } from 'vitest'
import { tallyOf } from '../../src/core/changes/files'
import { taskScope } from '../../src/core/changes/scopes'
import { diffOf, withGapOpened } from '../../src/renderer/changes/lines'
import { layOut } from '../../src/renderer/changes/rows'
import { showChanges } from '../../src/renderer/changes/show'
import { useChangesUi } from '../../src/renderer/changes/state'
import { tokenise } from '../../src/renderer/common/syntax/tokenise'
import { useHostState } from '../../src/renderer/state/host-state'
import { changeView, NEW_OVERLAY, useUi, useView } from '../../src/renderer/state/ui'
import { TaskOverlay } from '../../src/renderer/tasks/TaskOverlay'
import { agentAfter, request } from '../support/render.js'
import { changed, init, made } from '../support/streams.js'

// The page has no workers, so the highlighter runs in it.
vi.stubGlobal(
  'Worker',
  class {
    onmessage
    postMessage = ({ id, code }) => this.onmessage({ data: { id, tokens: tokenise(code) } })
  },
)
// The diff has room for about 40 rows.
Object.defineProperty(HTMLDivElement.prototype, 'offsetHeight', {
  get() {
    return this.id.startsWith('changes-') ? 800 : 20
  },
})

const numbered = (count) => Array.from({ length: count }, (_, n) => `line ${n + 1}\n`).join('')
const hunksOf = (before, after) => structuredPatch('', '', before ?? '', after ?? '', '', '', { context: 3 }).hunks

/** A changed file, with the texts that the stand-in for the host serves. */
function fileOf(path, before, after, more = {}) {
  const lines = hunksOf(before, after).flatMap((hunk) => hunk.lines)
  const count = (sign) => lines.filter((line) => line.startsWith(sign)).length
  const version = (text) => (text === undefined ? undefined : { mode: '100644', oid: text })
  const sides = { before: version(before), after: version(after), texts: { before, after } }
  return { id: `${path} ${after}`, path, kind: 'text', added: count('+'), removed: count('-'), ...sides, ...more }
}

const SERVER = fileOf(
  'server.ts',
  'const app = express()\napp.use(routes)\n',
  'const app = express()\napp.use(limit, routes)\n',
)
const LIMIT = fileOf('limit.ts', undefined, 'one\ntwo\nthree\n')

const agent = agentAfter(
  init(),
  ...['Read', 'Write', 'Test'].flatMap((title, n) => [made(n + 1, title), changed(n + 1, { status: 'completed' })]),
)
const scopeOf = (id) => taskScope(agent.lists[0].id, `${id}`)

function Overlay() {
  const { info, lists } = useHostState(({ agents }) => agents.agent)
  const view = useView('agent', ({ overlay }) => overlay)
  return view && <TaskOverlay info={info} lists={lists} view={view} />
}

/** Opens the overlay on these files, by task. Gives a function that changes what the host has. */
async function open(filesByTask, more = {}) {
  const state = { filesByTask, comments: [], summaries: {}, revision: 0, ...more }
  const filesIn = (scope) => Object.entries(state.filesByTask).find(([id]) => scopeOf(id) === scope)?.[1] ?? []
  function update(change) {
    Object.assign(state, change).revision++
    const summary = (id, files) => ({ ...tallyOf(files), revision: `${state.revision}`, ...state.summaries[id] })
    const scopes = Object.fromEntries(
      Object.entries<[]>(state.filesByTask).map(([id, files]) => [scopeOf(id), summary(id, files)]),
    )
    const review = { root: '/project', scopes, undos: [], comments: state.comments, ...state.review }
    act(() => useHostState.setState({ agents: { agent: { ...agent, info: { ...agent.info, review } } } }))
  }
  request.mockImplementation(async ({ type, scope, fileId, side, isSinceMark, comment, commentId = comment?.id }) => {
    if (state.refusals?.[type]) return { error: state.refusals[type] }
    const { texts } = filesIn(scope).find(({ id }) => id === fileId) ?? {}
    if (type === 'read-changes') return { result: { files: filesIn(scope), commands: [], notes: state.notes ?? [] } }
    if (type === 'read-hunks') return { result: hunksOf(isSinceMark ? texts.marked : texts.before, texts.after) }
    if (type === 'read-file') return { result: texts[side] }
    if (commentId)
      update({ comments: [...state.comments.filter(({ id }) => id !== commentId), ...(comment ? [comment] : [])] })
    return {}
  })
  update({})
  changeView('agent', { overlay: NEW_OVERLAY })
  render(<Overlay />)
  await userEvent.keyboard('5')
  await waitFor(() => expect([diff().ariaBusy, screen.queryByText('Reading…')]).toEqual(['false', null]))
  return update
}

const diff = () => screen.getByLabelText('Diff')
const textsOf = (selector) => [...document.querySelectorAll(selector)].map(({ textContent }) => textContent)
const code = () =>
  [...diff().querySelectorAll<HTMLElement>('.diff-line')].map((line) => line.dataset.sign + line.lastChild.textContent)
const asked = (wanted) => request.mock.calls.map(([sent]) => sent).filter(({ type }) => type === wanted)
const cursor = () => document.getElementById('changes-cursor').textContent
const { keyboard, click } = userEvent

beforeEach(() => {
  useChangesUi.setState(useChangesUi.getInitialState(), true)
  useUi.setState(useUi.getInitialState(), true)
})

describe('the left side', () => {
  test('says what came of each task, and opens on the first that awaits review', async () => {
    await open({ 2: [SERVER], 3: [LIMIT] }, { summaries: { 2: { isReviewed: true } } })
    expect(textsOf('.scope-outcome').slice(0, 3)).toEqual(['no change', 'reviewed', '+3 −0'])
    expect(screen.getByRole('treeitem', { selected: true }).textContent).toContain('Test')
    expect(screen.getByText('3/3 · 1 of 2 reviewed')).toBeDefined()
    expect(code()).toEqual(['+one', '+two', '+three'])
  })

  test('follows the selection of the list, and gives its own back', async () => {
    await open({ 2: [SERVER], 3: [LIMIT] })
    await keyboard('1{End}5')
    await waitFor(() => expect(textsOf('.scope-file')).toEqual(['limit.ts']))
    await keyboard('{Shift>}T{/Shift}1')
    expect(screen.getByRole('treeitem', { selected: true }).textContent).toContain('Write')
  })

  test('V and U are for the task or the file that the person is on', async () => {
    await open({ 2: [SERVER, LIMIT] })
    await keyboard('vu')
    expect(useUi.getState().act).toEqual({ kind: 'undo', agentId: 'agent', scope: scopeOf(2) })
    await keyboard('fvu')
    expect(useUi.getState().act.path).toBe('limit.ts')
    expect(asked('mark-reviewed').map(({ fileIds }) => fileIds)).toEqual([[SERVER.id, LIMIT.id], [LIMIT.id]])
    await keyboard('K')
    expect(useUi.getState().act).toEqual({ kind: 'commit', agentId: 'agent', scope: scopeOf(2) })
    await keyboard('{Shift>}K{/Shift}')
    expect(useUi.getState().act).toEqual({ kind: 'commit', agentId: 'agent' })
  })

  test('offers to bring back what was undone, and leaves it once it is back', async () => {
    const update = await open({ 2: [SERVER] }, { review: { undos: [{ scope: 'undone 1', title: 'Test' }] } })
    request.mockResolvedValueOnce({ result: { files: [{ ...LIMIT, isGenerated: true }], commands: [], notes: [] } })
    act(() => showChanges('agent', 'undone 1'))
    await screen.findByRole('button', { name: 'bring back' })
    update({ review: {} })
    await waitFor(() => expect(textsOf('.scope-file')).toEqual(['server.ts']))
  })
})

describe('the diff', () => {
  test('colours code and changed words, as text', async () => {
    await open({ 2: [SERVER, fileOf('a.html', undefined, '<img src=x>\u202e\n')] })
    await waitFor(() => expect(textsOf('[data-token=keyword]')).toEqual(['const']))
    expect(textsOf('mark').join('')).toBe('limit, ')
    expect([code().at(-1), diff().querySelector('img')]).toEqual(['+<img src=x><U+202E>', null])
  })

  test('reads only the files near the view, and none that is folded', async () => {
    const many = Array.from({ length: 100 }, (_, n) => fileOf(`${n}.txt`, undefined, numbered(100)))
    await open({ 2: [fileOf('lock', undefined, 'x\n', { isGenerated: true }), { ...LIMIT, added: 2_001 }, ...many] })
    expect(asked('read-hunks').map(({ fileId }) => fileId)).toEqual([many[0].id, many[1].id])
    await keyboard('{Enter}{Enter}')
    await waitFor(() => expect(code()[0]).toBe('+x'))
  })

  test('moves by hunk, and opens context', async () => {
    await open({
      2: [fileOf('a.txt', numbered(20), numbered(20).replace('line 2\n', '').replace('line 15', 'fifteen'))],
    })
    await keyboard('hh')
    expect(cursor()).toContain('line 15')
    await keyboard('{ArrowUp>4/}')
    expect(cursor()).toContain('6 unchanged lines')
    await keyboard('{Enter}')
    await waitFor(() => expect(cursor()).toMatch(/^5 line 6$/))
  })

  test('says in words what has no lines', async () => {
    const same = (path, more) => fileOf(path, 'x', 'x', more)
    const other = (kind, more) => fileOf(kind, 'aaaaaaaa', 'bbbbbbbb', { kind, added: 0, removed: 0, ...more })
    await open({
      2: [
        same('moved', { from: 'old' }),
        same('run.sh', { after: { mode: '100755', oid: 'x' }, doubt: 'Another agent may have changed it.' }),
        other('binary', { bytesBefore: 12, bytesAfter: 2_048 }),
        other('submodule'),
        other('too-large', { bytesAfter: 30 * 1024 ** 2 }),
        fileOf('empty', undefined, ''),
        fileOf('dos', 'a\r\nb\r\n', 'a\r\nb'),
      ],
    })
    expect(textsOf('[data-kind=note]').map((text) => text.trim())).toEqual([
      'Its content is the same.',
      'Another agent may have changed it.',
      'Was a plain file, and is now executable. Its content is the same.',
      'A binary file: 12 bytes → 2 KB.',
      'A submodule, at commit aaaaaaa → bbbbbbb.',
      'Too large to have been kept: 30 MB. It cannot be shown, committed or undone here.',
      'An empty file.',
      'Its lines end in CR LF.',
    ])
    expect(textsOf('[data-kind=header]')[0]).toMatch(/old → moved.*renamed/)
    expect(code()).toEqual([' a', '-b', '+bNo newline at end of file'])
  })

  test('gives a very long line in steps', async () => {
    await open({ 2: [fileOf('min.js', undefined, `${'x'.repeat(1_000_000)}\n`)] })
    expect(code()[0].length).toBeLessThan(1_100)
    await keyboard('h{ArrowRight}')
    expect(screen.getByRole('button', { name: '989,001 more characters' })).toBeDefined()
  })

  test('shows only what is new since a mark, or else all', async () => {
    await open({ 2: [{ ...LIMIT, mark: 'changed', texts: { ...LIMIT.texts, marked: 'one\ntwo\n' } }] })
    expect(code()).toEqual([' one', ' two', '+three'])
    await click(screen.getByRole('button', { name: 'Show all its changes' }))
    await waitFor(() => expect(code()).toEqual(['+one', '+two', '+three']))
  })

  test("gives the host's reason where it cannot read, and tries again", async () => {
    const update = await open({ 2: [LIMIT] }, { refusals: { 'read-hunks': 'The disk is gone.' } })
    expect(diff().textContent).toContain('The disk is gone.')
    update({ refusals: {} })
    await click(screen.getByRole('button', { name: 'Try again' }))
    await waitFor(() => expect(code()).toHaveLength(3))
  })

  test('with every gap open, each side is its file, numbered in order, unified or side by side', () => {
    const edit = fc.record({
      at: fc.nat(119),
      drop: fc.nat(3),
      put: fc.array(fc.constantFrom('a b', 'a c', 'line 7', ''), { maxLength: 3 }),
    })
    const holds = (edits, isSplit) => {
      const before = numbered(120).split('\n').slice(0, -1)
      const after = edits.reduce((lines, { at, drop, put }) => lines.toSpliced(at, drop, ...put), before)
      const file = fileOf('a', `${before.join('\n')}\n`, `${after.join('\n')}\n`)
      let read = diffOf('a', file, hunksOf(file.texts.before, file.texts.after))
      for (let gap; (gap = read.parts.find((part) => !Array.isArray(part)));)
        read = withGapOpened(read, gap, 'a', file.texts.after, false)
      const { rows } = layOut({
        files: [{ key: 'a', file }],
        reads: new Map([['a', { diff: read }]]),
        remarks: [],
        notes: [],
        isSplit,
      })
      const side = (number, cell) =>
        rows
          .map((row) => (isSplit ? row[cell] : row))
          .flatMap((line) => (line?.[number] ? `${line[number]} ${line.text}` : []))
      expect(side('old', 'left')).toEqual(before.map((text, index) => `${index + 1} ${text}`))
      expect(side('new', 'right')).toEqual(after.map((text, index) => `${index + 1} ${text}`))
      expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length)
    }
    const edits = fc.array(edit, { maxLength: 4 }).map((some) => [...some, { at: 60, drop: 0, put: ['new'] }])
    fc.assert(fc.property(edits, fc.boolean(), holds), { seed: 5, numRuns: 100 })
  })
})

describe('a comment', () => {
  const field = () => screen.getByRole<HTMLTextAreaElement>('textbox')

  test('quotes its range, and can be edited, sent and deleted', async () => {
    await open({ 2: [SERVER] })
    await keyboard('h{Shift>}{ArrowDown}{/Shift}mkeep 1 up{Enter}')
    const quoted = ['-app.use(routes)', '+app.use(limit, routes)']
    expect(asked('save-comment')[0].comment).toMatchObject({
      path: 'server.ts',
      side: 'new',
      from: 2,
      to: 2,
      quoted,
      text: 'keep 1 up',
    })
    await screen.findByRole('button', { name: 'Send 1 comment' })
    await keyboard('{Enter}!{Control>}{Enter}{/Control}')
    await screen.findByText('Sent to the agent.')
    expect(
      request.mock.calls.map(([sent]) => sent.comment?.text ?? sent.type).filter((what) => !what.startsWith('read')),
    ).toEqual(['keep 1 up', 'keep 1 up!', 'send-comments'])
    await keyboard('{Delete}')
    expect([asked('delete-comment').length, textsOf('.remark')]).toEqual([1, []])
  })

  test('that is half typed outlasts a new revision, Esc, closing and a refusal', async () => {
    const update = await open({ 2: [LIMIT] }, { refusals: { 'save-comment': 'The disk is full.' } })
    await keyboard('h{ArrowDown}mhalf')
    update({ filesByTask: { 2: [SERVER, fileOf('limit.ts', undefined, 'zero\none\ntwo\nthree\n')] } })
    await waitFor(() => expect(code()).toContain('+zero'))
    await keyboard(' typed{Escape}')
    expect(field().closest('[role=row]').previousSibling.textContent).toMatch(/^3.*two$/)
    act(() => changeView('agent', { overlay: undefined }))
    act(() => showChanges('agent'))
    await click(await screen.findByRole('button', { name: 'Save' }))
    expect([field().value, useUi.getState().error]).toEqual(['half typed', 'The disk is full.'])
  })

  test('stays in sight when its lines, its file or its task have gone', async () => {
    const comment = (text, more) => ({
      id: text,
      scope: scopeOf(2),
      path: 'limit.ts',
      side: 'new',
      from: 9,
      to: 9,
      quoted: ['+nine'],
      text,
      ...more,
    })
    await open(
      { 2: [LIMIT] },
      { comments: [comment('A'), comment('B', { path: 'gone.ts' }), comment('C', { scope: scopeOf(9) })] },
    )
    expect(textsOf('.remark')).toEqual(['gone.ts On line 9 +nineB', ' On line 9 No longer in this diff+nineA'])
    await click(screen.getByText('Comments to send'))
    await waitFor(() => expect(textsOf('.remark .prose')).toEqual(['A', 'B', 'C']))
    expect(within(diff()).getAllByText('+nine')).toHaveLength(3)
  })
})
