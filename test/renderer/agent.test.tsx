// The window's main parts, drawn from a store that holds what real folds made.
import { act, fireEvent, render, screen, within } from '@testing-library/react'
import { userEvent } from '@testing-library/user-event'
import { describe, expect, test } from 'vitest'
import { AgentView } from '../../src/renderer/agent/AgentView'
import { Launcher } from '../../src/renderer/launcher/Launcher'
import { useHostState } from '../../src/renderer/state/host-state'
import { useUi } from '../../src/renderer/state/ui'
import { TabBar } from '../../src/renderer/tabs/TabBar'
import { spokenNames } from '../support/names.js'
import { agentAfter, request } from '../support/render.js'
import { init, tool, turnEnd, wrote } from '../support/streams.js'

let agentsMade = 0

/** Each gets a new id, since the window keeps a draft and a view for each. */
function inStore(...agents) {
  const states = agents.map((agent) => ({ ...agent, info: { ...agent.info, id: `agent-${++agentsMade}` } }))
  const order = states.map(({ info }) => info.id)
  useHostState.setState({
    order,
    selectedId: order[0],
    agents: Object.fromEntries(order.map((id, at) => [id, states[at]])),
  })
  return order
}

function showAgent(agent) {
  const [agentId] = inStore(agent)
  render(<AgentView agentId={agentId} />)
  return agentId
}

const changedTo = (agent, info) => ({ ...agent, info: { ...agent.info, ...info } })
const said = (text) => ({ type: 'assistant', message: { content: [{ type: 'text', text }] } })
const asked = (type) => request.mock.calls.flat().filter((sent) => sent.type === type)
const prompt = () => screen.getByRole('textbox', { name: 'Message' })

describe('an agent', () => {
  test('asks for a log that it lacks and, if refused, again only for a new state or a scroll', async () => {
    request.mockResolvedValue({ error: 'The link is down.' })
    const agentId = showAgent({ ...agentAfter(), logFrom: undefined })
    const change = (fields) =>
      act(async () =>
        useHostState.setState(({ agents }) => ({ agents: { [agentId]: { ...agents[agentId], ...fields } } })),
      )
    await act(async () => {})
    expect(asked('show-log')).toEqual([{ type: 'show-log', agentId }])
    expect(useUi.getState().error).toBeUndefined()
    expect(screen.queryByText(/Tell the agent what to do\. Its/)).toBeNull()

    await change({ entries: [] })
    await act(async () => fireEvent.wheel(screen.getByRole('log')))
    expect(asked('show-log')).toHaveLength(3)
    await change({ logFrom: 0 })
    screen.getByText(/Tell the agent what to do\. Its/)
    expect(asked('show-log')).toHaveLength(3)
  })

  test('shows its words as Markdown, and its calls in a line each', () => {
    showAgent(agentAfter(init(), said('It is **done** <img src=x>'), tool('Bash', { command: 'ls -l' }), turnEnd()))
    const log = screen.getByRole('log')
    expect(within(log).getByText('done').tagName).toBe('STRONG')
    expect(log.textContent).toMatch(/It is done <img src=x>.*Bash.*ls -l/)
  })

  test('is sent a message with Enter, and gets a new line with Shift+Enter', async () => {
    const agentId = showAgent(agentAfter(init(), turnEnd()))
    await userEvent.type(prompt(), 'One{Shift>}{Enter}{/Shift}two{Enter}')
    expect(asked('send')).toMatchObject([{ agentId, text: 'One\ntwo' }])
    expect(prompt().value).toBe('')
  })

  test('gives back a message that the host refuses', async () => {
    showAgent(agentAfter(init(), turnEnd()))
    request.mockImplementation(async ({ type }) => (type === 'send' ? { error: 'No.' } : { result: undefined }))
    await userEvent.type(prompt(), 'Keep me{Enter}')
    await expect.poll(() => [asked('send').length, prompt().value]).toEqual([1, 'Keep me'])
  })

  test('offers the paths of the latest answer, even if an earlier one comes after it', async () => {
    showAgent(agentAfter(init(), turnEnd()))
    const answers = {}
    request.mockImplementation(({ typed }) => new Promise((resolve) => (answers[typed] = resolve)))
    await userEvent.type(prompt(), '@ab')
    answers.ab({ result: ['abc.txt'] })
    answers.a({ result: ['ab-stale.txt'] })
    expect(
      (await screen.findAllByRole('option', { name: /txt/ })).map(({ textContent }) => textContent.trim()),
    ).toEqual(['abc.txt'])
  })

  test('asks for permission with what would run, and takes no click at once', async () => {
    const asking = { subtype: 'can_use_tool', tool_name: 'Bash', input: { command: 'rm a\u202eb' } }
    const agentId = showAgent(agentAfter(init(), { type: 'control_request', request_id: 'r1', request: asking }))
    const card = screen.getByRole('region', { name: /Bash/ })
    const allow = () => within(card).getByRole('button', { name: 'Allow once' })
    allow().click()
    expect(asked('answer')).toEqual([])
    expect(card.textContent).toMatch(/rm a.*202E.*b/)
    await expect
      .poll(async () => (await userEvent.click(allow()), asked('answer')[0]))
      .toMatchObject({
        agentId,
        requestId: 'r1',
        answer: { type: 'allow' },
      })
  })

  test('with no controls has no prompt, and says why it is read-only', () => {
    const log = {
      kind: 'watched',
      isConnected: false,
      controls: undefined,
      session: undefined,
      cannotResume: 'This is a log.',
    }
    showAgent(changedTo(agentAfter(wrote('- A')), log))
    expect([screen.queryByRole('textbox'), screen.queryByRole('button', { name: 'Resume' })]).toEqual([null, null])
    expect(screen.getByText('Watching, read-only. This is a log.')).toBeTruthy()
    expect(screen.getByRole('combobox', { name: 'Model' }).disabled).toBe(true)
  })
})

test('a tab is named by its title and its state, and the arrows go round the tabs', async () => {
  const idle = agentAfter(init(), wrote('x A', '- B'), turnEnd())
  const ids = inStore(changedTo(idle, { name: 'api' }), changedTo(idle, { name: 'web', status: 'needs-you' }))
  render(<TabBar />)
  const tabs = screen.getAllByRole('tab')
  expect(spokenNames(tabs)).toEqual([expect.stringMatching(/api.*idle/), expect.stringMatching(/web.*needs you/)])
  tabs[0].focus()
  await userEvent.keyboard('{ArrowLeft}')
  expect(asked('select')).toEqual([{ type: 'select', agentId: ids[1] }])
})

test('the launcher starts an agent in the folder typed, and keeps it beside a refusal', async () => {
  const results = { 'list-names': [], 'list-machines': [], 'complete-folder': [] }
  request.mockImplementation(async ({ type }) =>
    type === 'start' ? { error: 'It does not exist.' } : { result: results[type] },
  )
  render(<Launcher />)
  const folder = screen.getByRole('textbox', { name: 'Folder' })
  await userEvent.clear(folder)
  await userEvent.type(folder, '~/nowhere{Enter}')
  expect(asked('start')).toMatchObject([{ kind: 'conversation', options: { folder: '~/nowhere' } }])
  expect([(await screen.findByRole('alert')).textContent, folder.value]).toEqual(['It does not exist.', '~/nowhere'])
})
