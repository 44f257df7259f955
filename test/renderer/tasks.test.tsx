import { render, screen } from '@testing-library/react'
import { userEvent } from '@testing-library/user-event'
import { useState } from 'react'
import { describe, expect, test, vi } from 'vitest'
import { draftOf, editFrom } from '../../src/core/steering/draft'
import { changeView, NEW_OVERLAY, useView, viewOf } from '../../src/renderer/state/ui'
import { OverlayRehearsal } from '../../src/renderer/tasks/OverlayRehearsal'
import { Strip } from '../../src/renderer/tasks/Strip'
import { TaskOverlay } from '../../src/renderer/tasks/TaskOverlay'
import { spokenNames } from '../support/names.js'
import { agentAfter, request } from '../support/render.js'
import { changed, init, listsIn, made, wrote } from '../support/streams.js'

function OpenOverlay(props) {
  useState(() => changeView('agent', { overlay: NEW_OVERLAY }))
  return <TaskOverlay {...props} view={useView('agent', ({ overlay }) => overlay)} />
}

const names = () => spokenNames(screen.queryAllByRole('treeitem'))

describe('the strip', () => {
  test('has a segment for each task, the count and the active form', () => {
    const { container } = render(<Strip {...agentAfter(init(), wrote('x A', '> B', '- C'))} />)
    const bar = screen.getByRole('progressbar', { value: { now: 1, max: 3, text: '1 of 3 tasks complete' } })
    expect([...bar.children].map(({ dataset }) => dataset.state)).toEqual(['completed', 'active', 'pending'])
    expect(container.textContent).toMatch(/^1\/3 tasks completeDoing B· \d+:\d\d/)
  })

  test('is a plain bar for many tasks', () => {
    const lines = Array.from({ length: 40 }, (_, n) => `${n < 10 ? 'x' : '-'} Task ${n}`)
    render(<Strip {...agentAfter(wrote(...lines))} />)
    expect([...screen.getByRole('progressbar').children].map(({ style }) => style.width)).toEqual(['25%'])
  })

  test('gives the reason for an empty list, and offers to ask', async () => {
    const { container } = render(<Strip {...agentAfter({ ...init(), tools: ['Bash'] })} />)
    expect(container.textContent).toContain('task tools are off')
    await userEvent.click(screen.getByRole('button', { name: 'Ask for a list' }))
    expect(request).toHaveBeenCalledWith({ type: 'ask-for-list', agentId: 'agent' })
  })
})

describe('the overlay', () => {
  test('is rehearsed out of the page, and takes neither the focus nor a selection', async () => {
    changeView('agent', { overlay: undefined })
    const created = vi.spyOn(document, 'createElement')
    const { baseElement } = render(<OverlayRehearsal {...agentAfter(init(), wrote('> Dig'))} />)
    const drawn = () => created.mock.results.map(({ value }) => value).find(({ className }) => className === 'overlay')
    await expect.poll(() => drawn()?.textContent).toContain('Dig')
    expect([baseElement.textContent, document.activeElement, viewOf('agent').overlay]).toEqual([
      '',
      baseElement,
      undefined,
    ])
    await expect.poll(() => drawn().parentNode, { timeout: 5_000 }).toBeNull()
    created.mockRestore()
  })

  test('names each task by title, owner, state and priority, and shows details', async () => {
    const urgent = { description: 'All the <b>details</b>', metadata: { priority: 'high' } }
    const records = [made(1, 'Design', urgent), made(2, 'Build'), changed(2, { owner: 'bob', addBlockedBy: ['1'] })]
    render(<OpenOverlay {...agentAfter(init(), records)} />)
    expect(names()).toEqual(['Design, ready, unblocks 2, high priority', 'Build, bob, waits for 1'])
    await userEvent.keyboard(' ')
    expect(screen.getByRole('treeitem', { selected: true }).textContent).toMatch(
      /All the <b>details<\/b>.*Unblocks2 Build/,
    )
  })

  test('selecting a task highlights its whole chain, and nothing else', async () => {
    const edges = [
      changed(2, { addBlockedBy: ['1'] }),
      changed(3, { addBlockedBy: ['2'] }),
      changed(4, { addBlockedBy: ['3'] }),
    ]
    render(
      <OpenOverlay
        {...agentAfter(
          init(),
          [1, 2, 3, 4, 5].map((id) => made(id, `T${id}`)),
          edges,
        )}
      />,
    )
    await userEvent.keyboard('{ArrowDown}')
    const chain = screen.getAllByRole('treeitem').map(({ dataset }) => dataset.chain)
    expect(chain).toEqual(['before', undefined, 'after', 'after', undefined])
  })

  test('rolls phases up, folds them, and keeps them around a match', async () => {
    render(<OpenOverlay {...agentAfter(init(), wrote('- Phase', 'x   Saw', '>   Sand', '- Paint'))} />)
    expect(names()).toEqual(['Phase, in progress, 1/2', 'Saw, done', 'Sand, in progress', 'Paint, pending'])
    await userEvent.keyboard('{ArrowLeft}{ArrowLeft}')
    expect(names()).toEqual(['Phase, in progress, 1/2', 'Paint, pending'])
    await userEvent.keyboard('/saw')
    expect(names()).toEqual(['Phase, in progress, 1/2', 'Saw, done'])
  })

  test('filters, details and edits a coloured task by the text that it shows', async () => {
    const records = [made(1, 'Re\x1b[31mbuild\x1b[0m', { description: '\x1b[1mNow\x1b[0m' }), made(2, 'Cut 31m')]
    render(<OpenOverlay {...agentAfter(init(), records)} />)
    await userEvent.keyboard(' ')
    expect(screen.getByRole('treeitem', { selected: true }).textContent).toContain('DescriptionNowStatus')
    await userEvent.keyboard('/rebuild')
    expect(names()).toEqual(['Rebuild, pending'])
    await userEvent.keyboard('{Backspace>7/}1m')
    expect(names()).toEqual(['Cut 31m, pending'])

    const [task] = listsIn(init(), records)[0].tasks
    const draft = draftOf(task)
    expect(draft).toMatchObject({ subject: 'Rebuild', description: 'Now' })
    expect(editFrom({ ...draft, owner: 'ann' }, task).fields).toEqual({ owner: 'ann' })
  })
})
