import { act, fireEvent, render, screen } from '@testing-library/react'
import { userEvent } from '@testing-library/user-event'
import { useState } from 'react'
import { afterEach, describe, expect, test } from 'vitest'
import { taskScope } from '../../src/core/changes/scopes'
import { ActDialog } from '../../src/renderer/acts/ActDialog'
import { closeAct, openCommit, openUndo } from '../../src/renderer/acts/open'
import { closeAgent } from '../../src/renderer/commands/actions'
import { useHostState } from '../../src/renderer/state/host-state'
import { changeView, NEW_OVERLAY, useUi, useView, viewOf } from '../../src/renderer/state/ui'
import { Strip } from '../../src/renderer/tasks/Strip'
import { TaskOverlay } from '../../src/renderer/tasks/TaskOverlay'
import { agentAfter, request } from '../support/render.js'
import { init, wrote } from '../support/streams.js'

// jsdom has no modal dialogs.
Object.assign(HTMLDialogElement.prototype, {
  showModal() {
    this.open = true
  },
  close() {},
})
afterEach(() => act(closeAct))

const REVIEW = { root: '/project', scopes: {}, undos: [], comments: [], awaiting: 0, isWriting: false, untold: 0 }
const NOTHING = { files: 0, added: 0, removed: 0, paths: [], revision: '1', commandCount: 0, failedCount: 0 }
const edited = (...paths) => ({ files: paths.length, paths, added: 5, removed: 1 })
const withReview = (agent, review) => ({ ...agent, info: { ...agent.info, review: { ...REVIEW, ...review } } })

function OpenOverlay(props) {
  useState(() => changeView('agent', { overlay: NEW_OVERLAY }))
  return <TaskOverlay {...props} view={useView('agent', ({ overlay }) => overlay)} />
}

/** Draws a list whose tasks have these summaries, and gives what each row says of its changes. */
function notesOf(...tasks) {
  const agent = agentAfter(init(), wrote(...tasks.map(([line]) => line)))
  const [list] = agent.lists
  const scopes = Object.fromEntries(
    tasks.flatMap(([, summary], index) =>
      summary ? [[taskScope(list.id, list.tasks[index].id), { ...NOTHING, ...summary }]] : [],
    ),
  )
  render(<OpenOverlay {...withReview(agent, { scopes })} />)
  return screen.getAllByRole('treeitem').map((row) => row.querySelector('.task-changes')?.textContent.trim())
}

describe('the list', () => {
  test('says "no change" only where the host saw that', () => {
    expect(
      notesOf(
        ['x Idle', {}],
        ['x Looked', { commandCount: 2 }],
        ["x Another's"],
        ['x Unseen', { isIncomplete: true }],
        ['x Undone', { undoneIn: 'undone 1' }],
        ['> Begun', {}],
      ),
    ).toEqual(['no change, no command', 'no change', undefined, undefined, 'undone', undefined])
  })

  test('gives counts, the mark and the commit, and rolls them up', () => {
    const commit = { id: '0123456789', isOurs: true }
    expect(
      notesOf(
        ['x Phase'],
        ['x   One', { ...edited('a', 'b'), isReviewed: true, commit }],
        ['x   Two', { ...edited('b'), undoneIn: 'undone 1' }],
        ['x Half seen'],
        ['x   Three', {}],
        ['x   Four'],
      ),
    ).toEqual([
      'partly undone · 2 files +10 −2',
      'reviewed · commit 0123456 · 2 files +5 −1',
      'partly undone · 1 file +5 −1',
      undefined,
      'no change, no command',
      undefined,
    ])
  })
})

test('the strip counts all changes and leads to them', async () => {
  const all = { ...NOTHING, files: 23, added: 1171, removed: 92 }
  render(<Strip {...withReview(agentAfter(init()), { scopes: { all }, awaiting: 2, untold: 1 })} />)
  screen.getByRole('button', { name: '2 tasks await review' })
  screen.getByText(/1 undo with your next message/)
  await userEvent.click(screen.getByRole('button', { name: '23 files +1,171 −92' }))
  expect(viewOf('agent').overlay).toMatchObject({ mode: 'changes', scope: 'all' })
})

test('closing a tab asks first if that loses comments or undone work', () => {
  closeAgent(withReview(agentAfter(), { comments: [{ id: 'a' }, { id: 'b' }], undos: [{}] }).info)
  expect(request).not.toHaveBeenCalled()
  expect(useUi.getState().question.body).toMatch(/deletes 2 comments.*1 undo took away cannot be brought back/)
})

describe('the dialogs', () => {
  const previewOf = (id, more) => ({
    result: { id, parts: [{ scope: 's', subject: 'Dig', files: [] }], optional: [], notes: [], ...more },
  })
  const sent = (type) => request.mock.calls.flatMap(([asked]) => (asked.type === type ? asked : []))
  const isReady = (name) =>
    expect.poll(() => screen.queryByRole('button', { name })?.getAttribute('aria-disabled')).toBe('false')
  function show(open) {
    useHostState.setState({ agents: { agent: withReview(agentAfter(), {}) } })
    open('agent', 's')
    render(<ActDialog />)
  }

  test('a file in doubt goes in only once it is ticked and previewed, and can be unticked', async () => {
    request.mockImplementation(async ({ type, added }) => {
      if (type === 'undo') return { result: { notes: ['Task 1 is pending again.'] } }
      return added.length > 0 ? previewOf('with') : previewOf('without', { optional: [{ path: 'x', doubt: 'Whose?' }] })
    })
    show(openUndo)
    await userEvent.click(await screen.findByRole('checkbox', { name: 'x Whose?', checked: false }))
    await isReady('Undo')
    screen.getByRole('checkbox', { checked: true })
    await userEvent.dblClick(screen.getByRole('button', { name: 'Undo' }))
    await screen.findByText('Task 1 is pending again.')
    expect(sent('undo')).toMatchObject([{ previewId: 'with', added: ['x'] }])
  })

  test('a held key neither types nor confirms, and a stale preview keeps the edited subject', async () => {
    request.mockImplementation(async ({ type }) =>
      type === 'commit' ? { error: 'It has changed.' } : previewOf(`after ${sent('commit').length}`),
    )
    show(openCommit)
    await isReady('Commit')
    const subject = screen.getByRole('textbox', { name: 'Subject' })
    const isLetThrough = (key) => fireEvent.keyDown(subject, { key, repeat: true })
    expect([isLetThrough('k'), isLetThrough('Enter')]).toEqual([false, false])

    await userEvent.keyboard('{End} deep{Enter}')
    expect(isLetThrough('Enter')).toBe(false)
    await screen.findByText('It has changed.')
    await isReady('Commit')
    await userEvent.keyboard('{Enter}')
    expect(sent('commit').map(({ previewId, messages }) => [previewId, messages.s])).toEqual([
      ['after 0', 'Dig deep'],
      ['after 1', 'Dig deep'],
    ])
  })
})
