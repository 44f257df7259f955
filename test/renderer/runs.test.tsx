import { act, render, screen, within } from '@testing-library/react'
import { userEvent } from '@testing-library/user-event'
import { afterEach, describe, expect, test } from 'vitest'
import { nextInNeed } from '../../src/core/agent/news'
import { taskScope } from '../../src/core/changes/scopes'
import { EMPTY_STATE } from '../../src/core/protocol/state'
import { Confirmation } from '../../src/renderer/common/Confirmation'
import { closeRunDialog } from '../../src/renderer/runs/open'
import { RunDialogs } from '../../src/renderer/runs/RunDialogs'
import { useAgent, useHostState } from '../../src/renderer/state/host-state'
import { changeView, NEW_OVERLAY, useView, viewOf } from '../../src/renderer/state/ui'
import { moveTab, tabOrder } from '../../src/renderer/tabs/order'
import { Sidebar } from '../../src/renderer/tabs/Sidebar'
import { Strip } from '../../src/renderer/tasks/Strip'
import { TaskOverlay } from '../../src/renderer/tasks/TaskOverlay'
import { spokenNames } from '../support/names.js'
import { agentAfter, request } from '../support/render.js'
import { changed, init, made, turnEnd, wrote } from '../support/streams.js'

// jsdom has no modal dialogs.
Object.assign(HTMLDialogElement.prototype, {
  showModal() {
    this.open = true
  },
  close() {},
})
afterEach(() => act(closeRunDialog))

const OPTIONS = { parallel: 2, branch: 'run/one' }
const PREVIEW = { options: OPTIONS, from: 'main', uncommitted: { count: 0, paths: [] }, notes: [] }

const withInfo = (agent, info) => ({ ...agent, info: { ...agent.info, ...info } })
const tab = (id, info) => withInfo(agentAfter(), { id, name: id, ...info })
const workerOn = (taskId, info) =>
  tab(`w${taskId}`, { folder: `/data/runs/${taskId}`, worker: { leadId: 'agent', taskId }, ...info })

function withRun(agent, tasks, more) {
  const counts = { waiting: 0, working: 0, checking: 0, merged: 0, 'needs-you': 0, skipped: 0 }
  for (const { state } of Object.values(tasks)) counts[state]++
  const run = { listId: agent.lists[0]?.id, state: 'running', isAtWork: true, acts: ['pause', 'stop'], costUsd: 0.5 }
  const withActs = Object.fromEntries(Object.entries(tasks).map(([id, task]) => [id, { acts: [], ...task }]))
  return withInfo(agent, { run: { ...run, options: OPTIONS, counts, tasks: withActs, ...more } })
}

function hostHas(...agents) {
  const byId = Object.fromEntries(agents.map((agent) => [agent.info.id, agent]))
  act(() => useHostState.setState({ ...EMPTY_STATE, order: Object.keys(byId), agents: byId, selectedId: 'agent' }))
}

function Lead() {
  const agent = useAgent('agent', (state) => state)
  return (
    <>
      <TaskOverlay {...agent} view={useView('agent', ({ overlay }) => overlay)} />
      <Strip {...agent} />
      <RunDialogs />
      <Confirmation />
    </>
  )
}

function show(...agents) {
  hostHas(...agents)
  changeView('agent', { overlay: NEW_OVERLAY })
  return render(<Lead />)
}

const sent = (type) => request.mock.calls.map(([asked]) => asked).filter((asked) => asked.type === type)
const names = (role) => spokenNames(screen.queryAllByRole(role))
const planRows = () => spokenNames(within(screen.getByRole('listbox', { name: 'Tasks to run' })).getAllByRole('option'))
const fourTasks = (...more) =>
  agentAfter(
    init(),
    ['Schema', 'Api', 'Docs', 'Release'].map((title, index) => made(index + 1, title)),
    changed(4, { addBlockedBy: ['2'] }),
    ...more,
    turnEnd(),
  )

describe('the sheet', () => {
  test('forecasts as the plan is changed, refuses a cycle, and keeps what was typed after a refusal', async () => {
    const uncommitted = { count: 2, paths: ['a.ts'] }
    const answers = {
      'preview-run': { result: { ...PREVIEW, taskIds: ['1', '2', '4'], uncommitted, notes: ['It is <b>copied</b>.'] } },
      'start-run': { error: 'The branch run/one exists.' },
    }
    request.mockImplementation(async ({ type }) => answers[type] ?? { result: undefined })
    show(fourTasks())
    await userEvent.keyboard('l')
    await screen.findByText('It is <b>copied</b>.')
    expect(planRows()).toEqual([
      '1, Schema, starts at once',
      '2, Api, starts at once',
      '3, Docs, not run',
      '4, Release, waits for 2',
    ])

    await userEvent.keyboard('{ArrowDown}b4{Enter}{Enter}')
    expect(screen.getByRole('alert').textContent).toContain('in a cycle: 2, 4')
    await userEvent.keyboard('b{Backspace}9')
    expect(screen.getByRole('alert').textContent).toBe('Task 2 cannot wait for 9: the list has no such task.')
    await userEvent.click(screen.getByRole('button', { name: 'Start' }))
    expect(sent('start-run')).toEqual([])

    await userEvent.type(screen.getByLabelText('Task 2 waits for'), '{Backspace}1{Enter}{ArrowDown} ')
    await userEvent.type(screen.getByLabelText('Tasks at once'), '{Backspace}1')
    expect(planRows()).toEqual([
      '1, Schema, starts at once',
      '2, Api, waits for 1',
      '3, Docs, waits for a free worker',
      '4, Release, waits for 2',
    ])
    await userEvent.click(screen.getByLabelText(/^Start from these changes/))
    await userEvent.type(screen.getByLabelText('Check command'), 'npm test{Enter}')
    expect((await screen.findByRole('alert')).textContent).toBe('The branch run/one exists.')

    answers['start-run'] = { result: { branch: 'run/one-2', notes: [] } }
    await userEvent.type(screen.getByLabelText('Branch'), '-2')
    await userEvent.dblClick(screen.getByRole('button', { name: 'Start' }))
    expect(sent('start-run').slice(1)).toMatchObject([
      {
        taskIds: ['1', '2', '3', '4'],
        blockedBy: { 2: ['1'] },
        options: { parallel: 1, check: 'npm test', branch: 'run/one-2' },
        includesUncommitted: true,
      },
    ])
    expect(screen.queryByRole('dialog', { name: 'Run this list' })).toBeNull()
  })

  test('gives the refusal of a list that cannot be run, and draws only a window of 1,000 tasks', async () => {
    const agent = agentAfter(init(), wrote(...Array.from({ length: 1_000 }, (_, n) => `- Task ${n}`)))
    request.mockResolvedValueOnce({ error: 'This folder is not in a git repository.' })
    show(agent)
    await userEvent.click(screen.getByRole('button', { name: 'Run this list' }))
    expect((await screen.findByRole('alert')).textContent).toBe('This folder is not in a git repository.')
    await userEvent.click(within(screen.getByRole('dialog', { name: 'Run this list' })).getByText('Close'))

    request.mockResolvedValueOnce({ result: { ...PREVIEW, taskIds: agent.lists[0].tasks.map(({ id }) => id) } })
    await userEvent.click(screen.getByRole('button', { name: 'Run this list' }))
    await screen.findByText('2 tasks start at once, 998 wait.')
    expect(planRows().length).toBeLessThan(60)
    await userEvent.keyboard('a')
    expect(screen.getByRole('alert').textContent).toBe('No task is chosen.')
  })
})

describe('a run in the overlay', () => {
  const begun = [changed(1, { status: 'completed' }), [2, 3].flatMap((id) => changed(id, { status: 'in_progress' }))]
  const TASKS = {
    1: { state: 'merged', costUsd: 0.25 },
    2: { state: 'needs-you', why: 'The check failed.', output: '\x1b[31m<b>1 failed</b>', acts: ['retry', 'skip'] },
    3: { state: 'working', detail: 'setting up', workerId: 'w3', acts: ['take-over', 'skip'] },
    4: { state: 'waiting', detail: 'for 2', acts: ['skip'] },
  }

  test("shows the run's states in place of the list's, with a worker's list under its task", async () => {
    const lead = withRun(fourTasks(...begun), TASKS, { needs: 'Task 2: The check failed.' })
    const parent = { listId: lead.lists[0].id, taskId: '3' }
    const [steps] = agentAfter(init(), wrote('> Outline')).lists
    const own = { ...steps, id: 'own', parent, subagent: { callId: 'w3', description: 'Docs' } }
    const { container } = show({ ...lead, lists: [...lead.lists, own] }, workerOn('3'))
    expect(names('treeitem')).toEqual([
      'Schema, merged',
      'Api, needs you',
      'Docs, working · setting up',
      'Outline, in progress',
      'Release, waiting for 2',
    ])
    expect(container.querySelector('.strip').textContent).toContain('Running · 1 needs you · 1 working')
    await userEvent.keyboard(' ')
    expect(screen.getByRole('treeitem', { selected: true }).textContent).toMatch(
      /WhyThe check failed.Output<b>1 failed<\/b>.*Statusneeds you/,
    )
    expect(container.textContent).not.toMatch(/stalled|unknown|Run this list/i)

    await userEvent.keyboard('{ArrowDown}{ArrowDown}{Enter}')
    expect(sent('select')).toEqual([{ type: 'select', agentId: 'w3' }])
    await userEvent.click(screen.getByRole('searchbox'))
    await userEvent.keyboard('needs you')
    expect(names('treeitem')).toEqual(['Api, needs you'])
  })

  test('steers by key, asks before what loses work, and takes a double click as one', async () => {
    show(withRun(fourTasks(...begun), TASKS), workerOn('3'))
    await userEvent.keyboard('rk')
    expect(screen.getByRole('alertdialog').textContent).toContain('The tasks that wait for it start without it.')
    await userEvent.click(screen.getByRole('button', { name: 'Skip' }))
    await userEvent.click(screen.getByText('working · setting up'))
    await userEvent.keyboard('o')
    expect(sent('steer-task').map(({ act, taskId }) => `${act} ${taskId}`)).toEqual([
      'retry 2',
      'skip 2',
      'take-over 3',
    ])
    expect(sent('select')).toEqual([{ type: 'select', agentId: 'w3' }])

    await userEvent.dblClick(screen.getByRole('button', { name: 'Pause' }))
    await userEvent.keyboard('q')
    expect(sent('steer-run').map(({ act }) => act)).toEqual(['pause'])
    request.mockResolvedValueOnce({ error: 'The run has finished.' })
    await userEvent.click(within(screen.getByRole('alertdialog')).getByText('Stop'))
    await screen.findByText('The run has finished.')

    await userEvent.click(screen.getByRole('button', { name: 'Limits…' }))
    await userEvent.type(screen.getByLabelText('Spending limit, $'), '2.5{Enter}')
    expect(sent('change-run')).toEqual([{ type: 'change-run', agentId: 'agent', parallel: 2, limitUsd: 2.5 }])
  })

  test('a held task is merged from over its diff', async () => {
    const lead = withRun(fourTasks(...begun), { 2: { state: 'needs-you', isHeld: true, acts: ['merge'] } })
    const scope = taskScope(lead.lists[0].id, '2')
    const scopes = { [scope]: { files: 1, added: 1, removed: 0, paths: ['a'], revision: '1' } }
    request.mockImplementation(({ type }) => (type === 'read-changes' ? new Promise(() => {}) : { result: undefined }))
    show(withInfo(lead, { review: { root: '/project', scopes, undos: [], comments: [], awaiting: 0, untold: 0 } }))
    await userEvent.keyboard('d')
    expect(viewOf('agent').overlay).toMatchObject({ mode: 'changes', scope })
    await userEvent.keyboard('y')
    expect(sent('steer-task')).toMatchObject([{ taskId: '2', act: 'merge' }])
  })
})

describe("a run's tabs", () => {
  const replied = { news: { seenAt: 0, unseen: 'reply' } }
  const tabs = () => screen.getAllByRole('tab').map(({ dataset }) => `${dataset.name} ${dataset.status}`)
  const infos = () => Object.values(useHostState.getState().agents).map(({ info }) => info)

  test('workers follow their lead, and each need is counted once', () => {
    const tasks = {
      1: { state: 'needs-you', why: 'Merge conflict.', workerId: 'w1' },
      2: { state: 'checking', workerId: 'w2' },
    }
    const others = [tab('other'), workerOn('1', replied), workerOn('2', replied)]
    hostHas(withRun(tab('agent'), tasks, { needs: 'Task 1: Merge conflict.' }), ...others)
    const { container } = render(<Sidebar />)
    const summary = () => container.querySelector('.sidebar-summary').textContent
    expect(tabs()).toEqual(['agent working', 'w1 needs-you', 'w2 working', 'other idle'])
    expect(tabOrder()).toEqual(['agent', 'w1', 'w2', 'other'])
    expect(summary()).toMatch(/^1 needs you Ctrl/)
    expect(screen.getByRole('tab', { name: /^w1 needs you.*Merge conflict.*worker of/ })).toBeDefined()
    expect(nextInNeed(infos(), infos()[1]).id).toBe('w1')

    moveTab('agent', 1)
    expect(sent('move')[0]).toMatchObject({ agentId: 'w1', index: 0 })

    const withoutWorker = { ...tasks, 3: { state: 'needs-you', why: 'Its set-up failed.' } }
    hostHas(withRun(tab('agent'), withoutWorker, { needs: 'Task 1: Merge conflict.' }), ...others)
    expect(summary()).toMatch(/^2 need you/)
    expect(screen.getByRole('tab', { name: /^agent needs you.*Its set-up failed/ })).toBeDefined()

    hostHas(withRun(tab('agent'), { 1: tasks[1] }, { state: 'stopped', isAtWork: false }), ...others.slice(0, 2))
    expect(summary()).toBe('3 agents')
  })
})
