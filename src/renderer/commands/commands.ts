// The one table of app-wide keys. The key handler, the hints and the list of keys all read it.
import type { AgentInfo } from '../../core/api'
import { useUi, viewOf } from '../state/ui'
import { selectedAgent, useWorkspace } from '../state/workspace'
import * as actions from './actions'

export interface Command {
  title: string
  /** In the notation of tinykeys. `$mod` is Cmd on macOS and Ctrl elsewhere. */
  keys: string[]
  /** How to write the keys, where the first of them will not do. */
  label?: string
  /** Whether holding the key runs it again. */
  repeats?: boolean
  run(event: KeyboardEvent): void
}

const withAgent = (run: (agent: AgentInfo) => void) => () => {
  const agent = selectedAgent()
  if (agent) run(agent.info)
}

function selectByNumber({ code }: KeyboardEvent): void {
  const number = Number(code.at(-1))
  actions.select(useWorkspace.getState().order.at(number === 9 ? -1 : number - 1))
}

export const COMMANDS = {
  tasks: { title: 'Show or hide tasks', keys: ['Control+t'], run: withAgent(({ id }) => actions.toggleTasks(id)) },
  needsYou: { title: 'Go to the next agent that needs you', keys: ['$mod+j'], run: withAgent(actions.goToNextInNeed) },
  escape: {
    title: 'Close what is open, or else interrupt',
    keys: ['Escape'],
    run: withAgent((agent) => (viewOf(agent.id).showsTasks ? actions.toggleTasks(agent.id) : actions.interrupt(agent))),
  },
  mode: { title: 'Next permission mode', keys: ['$mod+Shift+m'], run: withAgent(actions.nextMode) },
  newAgent: { title: 'New agent', keys: ['$mod+n'], run: () => useUi.setState({ dialog: 'launcher' }) },
  close: { title: 'Close the agent', keys: ['$mod+w'], run: withAgent(actions.closeAgent) },
  rename: { title: 'Rename the tab', keys: ['F2'], run: withAgent(({ id }) => useUi.setState({ renamingId: id })) },
  next: {
    title: 'Next tab',
    keys: ['Control+Tab', 'Control+PageDown'],
    repeats: true,
    run: withAgent(({ id }) => actions.selectNeighbour(id, 1)),
  },
  previous: {
    title: 'Previous tab',
    keys: ['Control+Shift+Tab', 'Control+PageUp'],
    repeats: true,
    run: withAgent(({ id }) => actions.selectNeighbour(id, -1)),
  },
  byNumber: {
    title: 'Tab by number (9 is the last)',
    keys: ['$mod+(Digit[1-9])'],
    label: '$mod+1…9',
    run: selectByNumber,
  },
  moveLeft: {
    title: 'Move the tab left',
    keys: ['Control+Shift+PageUp'],
    run: withAgent(({ id }) => actions.moveTab(id, -1)),
  },
  moveRight: {
    title: 'Move the tab right',
    keys: ['Control+Shift+PageDown'],
    run: withAgent(({ id }) => actions.moveTab(id, 1)),
  },
  keys: { title: 'Show these keys', keys: ['F1'], run: () => useUi.setState({ dialog: 'keys' }) },
} satisfies Record<string, Command>

export function keyLabel({ keys, label }: Command): string {
  const names: Record<string, string> = {
    $mod: window.taskdeck.platform === 'darwin' ? '⌘' : 'Ctrl',
    Control: 'Ctrl',
    Escape: 'Esc',
  }
  const parts = (label ?? keys[0] ?? '').split('+')
  return parts.map((part) => names[part] ?? (part.length === 1 ? part.toUpperCase() : part)).join(' ')
}
