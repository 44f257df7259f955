// The one table of commands. The key handler, the hints, the switcher and the list of keys all read it.
import type { AgentInfo } from '../../core/api'
import { isClaude } from '../../core/conversation/status'
import { tell } from '../state/host'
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
  /** It makes sense only as a key, so the switcher leaves it out. */
  isKeyOnly?: boolean
  /** Set on a command that needs an agent in view. While it is false, the key is left to the terminal. */
  suits?: (agent: AgentInfo) => boolean
  run: (event?: KeyboardEvent) => void
}

function forAgent(act: (agent: AgentInfo) => void, suits: Command['suits'] = () => true) {
  const run = () => {
    const agent = selectedAgent()
    if (agent) act(agent.info)
  }
  return { run, suits }
}

function selectByNumber(event?: KeyboardEvent): void {
  const number = Number(event?.code.at(-1))
  actions.select(useWorkspace.getState().order.at(number === 9 ? -1 : number - 1))
}

const isLiveTerminal = (agent?: AgentInfo) => agent?.kind === 'terminal' && agent.isConnected
const isLiveConversation = ({ kind, isConnected }: AgentInfo) => kind === 'conversation' && isConnected
const hasSomethingOpen = ({ id }: AgentInfo) => viewOf(id).overlay !== undefined || viewOf(id).showsTranscript === true

export const COMMANDS = {
  tasks: { title: 'Show or hide tasks', keys: ['Control+t'], ...forAgent(({ id }) => actions.toggleTasks(id)) },
  switcher: {
    title: 'Find an agent, a session, a task or a command',
    keys: ['$mod+k'],
    isKeyOnly: true,
    run: () => useUi.setState({ dialog: 'switcher' }),
  },
  needsYou: { title: 'Go to the next agent that needs you', keys: ['$mod+j'], ...forAgent(actions.goToNextInNeed) },
  escape: {
    title: 'Close what is open, go back from a jump, or else interrupt',
    keys: ['Escape'],
    isKeyOnly: true,
    ...forAgent(
      actions.escape,
      (agent) => hasSomethingOpen(agent) || actions.canGoBack(agent) || isLiveConversation(agent),
    ),
  },
  back: {
    title: 'Go back from a jump',
    keys: ['Alt+ArrowLeft'],
    label: 'Alt+←',
    ...forAgent(actions.goBack, actions.canGoBack),
  },
  mode: { title: 'Next permission mode', keys: ['$mod+Shift+m'], ...forAgent(actions.nextMode, isLiveConversation) },
  newAgent: { title: 'New agent', keys: ['$mod+n'], run: () => useUi.setState({ dialog: 'launcher' }) },
  openLog: { title: 'Open a log', keys: ['$mod+l'], run: () => window.taskdeck.pickLog() },
  runAgain: {
    title: 'Run the command again',
    keys: ['F5'],
    ...forAgent(
      ({ id }) => void tell({ type: 'resume', agentId: id }),
      ({ kind, isConnected }) => kind === 'command' && !isConnected,
    ),
  },
  stop: {
    title: 'Stop the command',
    keys: ['Shift+F5'],
    ...forAgent(actions.interrupt, ({ kind, isConnected }) => kind === 'command' && isConnected),
  },
  reopen: {
    title: 'Reopen as Terminal or Conversation',
    keys: ['$mod+Shift+o'],
    ...forAgent(actions.reopen, (agent) => isClaude(agent) && !agent.isDemo),
  },
  find: { title: 'Find in the terminal', keys: ['$mod+f'], ...forAgent(({ id }) => actions.find(id), isLiveTerminal) },
  transcript: {
    title: "Show the terminal's transcript",
    keys: [],
    ...forAgent(({ id }) => actions.showTranscript(id, true), isLiveTerminal),
  },
  close: { title: 'Close the agent', keys: ['$mod+w'], ...forAgent(actions.closeAgent) },
  rename: { title: 'Rename the tab', keys: ['F2'], ...forAgent(({ id }) => useUi.setState({ renamingId: id })) },
  next: {
    title: 'Next tab',
    keys: ['Control+Tab', 'Control+PageDown'],
    repeats: true,
    ...forAgent(({ id }) => actions.selectNeighbour(id, 1)),
  },
  previous: {
    title: 'Previous tab',
    keys: ['Control+Shift+Tab', 'Control+PageUp'],
    repeats: true,
    ...forAgent(({ id }) => actions.selectNeighbour(id, -1)),
  },
  byNumber: {
    title: 'Tab by number (9 is the last)',
    keys: ['$mod+(Digit[1-9])', '$mod+Shift+(Digit[1-9])'],
    label: '$mod+1…9',
    isKeyOnly: true,
    run: selectByNumber,
  },
  moveLeft: {
    title: 'Move the tab left',
    keys: ['Control+Shift+PageUp'],
    ...forAgent(({ id }) => actions.moveTab(id, -1)),
  },
  moveRight: {
    title: 'Move the tab right',
    keys: ['Control+Shift+PageDown'],
    ...forAgent(({ id }) => actions.moveTab(id, 1)),
  },
  demo: { title: 'Watch a demo', keys: [], run: () => void tell({ type: 'start-demo' }) },
  keys: { title: 'Show the keys', keys: ['F1'], run: () => useUi.setState({ dialog: 'keys' }) },
} satisfies Record<string, Command>

const isMac = () => window.taskdeck.platform === 'darwin'

export function isAvailable({ suits }: Command): boolean {
  const agent = selectedAgent()
  return !suits || (agent !== undefined && suits(agent.info))
}

/** In a terminal, Ctrl and a letter belong to Claude Code and readline, so ours take Shift. That form works everywhere. */
export function keysOf({ keys }: Command): string[] {
  const isInTerminal = isLiveTerminal(selectedAgent()?.info)
  return keys.flatMap((key) => {
    if (isMac() || !/^\$mod\+[a-z]$/.test(key)) return [key]
    const shifted = key.replace('+', '+Shift+')
    return isInTerminal ? [shifted] : [key, shifted]
  })
}

export function keyLabel(command: Command): string {
  const names: Record<string, string> = { $mod: isMac() ? '⌘' : 'Ctrl', Control: 'Ctrl', Escape: 'Esc' }
  const parts = (command.label ?? keysOf(command)[0] ?? '').split('+')
  return parts.map((part) => names[part] ?? (part.length === 1 ? part.toUpperCase() : part)).join(' ')
}
