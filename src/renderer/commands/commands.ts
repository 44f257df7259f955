// The one table of commands. The key handler, the menu, the hints, the switcher and the list of keys all read it.
import { outboxOf, type AgentInfo } from '../../core/agent/info'
import type { MenuEntry } from '../../core/protocol/bridge'
import { failedAmong } from '../../core/agent/servers'
import { canAttach, canChoose, canReopen, isLiveConversation, isLiveTerminal } from '../../core/agent/status'
import { THIS_MACHINE } from '../../core/protocol/links'
import { goToOtherPane, togglePair } from '../agent/panes'
import { showChanges } from '../changes/show'
import { isInShell } from '../common/focus'
import { isMac } from '../common/key-press'
import { canFinish, openFinish } from '../finish/open'
import { connect } from '../machines/actions'
import { sendAgain } from '../outbox/actions'
import { offersRewind, openLatestRewind } from '../rewind/open'
import * as runs from '../runs/commands'
import { tell } from '../state/host'
import { changeSettings, currentSettings } from '../state/settings'
import { useUi, viewOf } from '../state/ui'
import { selectedAgent } from '../state/host-state'
import { moveTab, tabOrder } from '../tabs/order'
import { isInTasks, pinTasks, toggleTasks } from '../tasks/showing'
import { toggleShell } from '../terminal/shell'
import * as actions from './actions'

export interface Command {
  /** Rebound keys are stored under the id, so it must never change. */
  id: string
  title: string
  menu?: MenuEntry['menu']
  /** The defaults, in the notation of tinykeys. `$mod` is Cmd on macOS and Ctrl elsewhere. */
  keys: string[]
  /** The defaults on macOS, where those would edit text, belong to the system or need a key that a MacBook lacks. */
  macKeys?: string[]
  /** How to write the keys of a command that cannot be rebound. Absent on any other. */
  fixedLabel?: string
  /** Whether holding the key runs it again. */
  repeats?: boolean
  /** The command makes sense only as a key, so the switcher leaves it out. */
  isKeyOnly?: boolean
  /** Set on a command that needs an agent in view. While it is false, the key is left to the terminal. */
  suits?: (agent: AgentInfo) => boolean
  /** `cause` is the key press or the click, where there is one. */
  run: (cause?: object) => void
}

function forAgent(act: (agent: AgentInfo) => void, suits: Command['suits'] = () => true) {
  const run = () => {
    const agent = selectedAgent()
    if (agent) act(agent.info)
  }
  return { run, suits }
}

function selectByNumber(cause?: object): void {
  if (!(cause instanceof KeyboardEvent)) return
  const number = Number(cause.code.at(-1))
  actions.select(tabOrder().at(number === 9 ? -1 : number - 1))
}

/** On macOS, closing the window only hides it. */
export const whatEndsAgents = () => (isMac() ? 'Taskdeck quits' : 'the window closes')

const notSent = (agent: AgentInfo) => outboxOf(agent).filter(({ state }) => state === 'not-sent')
const hasSomethingOpen = ({ id }: AgentInfo) =>
  isInTasks(id) || useUi.getState().findingId === id || viewOf(id).showsTranscript === true

const TABLE = {
  tasks: {
    title: 'Show or hide tasks',
    menu: 'view',
    keys: ['Control+t'],
    macKeys: ['$mod+t', 'Control+t'],
    ...forAgent(({ id }) => toggleTasks(id)),
  },
  pin: { title: 'Pin or unpin the tasks', menu: 'view', keys: ['$mod+Shift+p'], ...forAgent(({ id }) => pinTasks(id)) },
  changes: {
    title: 'Review changes',
    menu: 'view',
    keys: [],
    ...forAgent(
      ({ id }) => showChanges(id),
      ({ review }) => review !== undefined,
    ),
  },
  switcher: {
    title: 'Find an agent, a session, a task or a command',
    menu: 'view',
    keys: ['$mod+k'],
    isKeyOnly: true,
    run: () => useUi.setState({ dialog: 'switcher' }),
  },
  needsYou: {
    title: 'Go to the next agent that needs you, has failed or has replied',
    menu: 'tabs',
    keys: ['$mod+j'],
    ...forAgent(actions.goToNextInNeed),
  },
  escape: {
    title: 'Close what is open, go back from a jump, or else interrupt',
    keys: ['Escape'],
    fixedLabel: 'Escape',
    isKeyOnly: true,
    ...forAgent(
      actions.escape,
      (agent) => !isInShell() && (hasSomethingOpen(agent) || actions.canGoBack(agent) || isLiveConversation(agent)),
    ),
  },
  back: {
    title: 'Go back from a jump',
    menu: 'tabs',
    keys: ['Alt+ArrowLeft'],
    macKeys: ['$mod+['],
    ...forAgent(actions.goBack, actions.canGoBack),
  },
  mode: {
    title: 'Next permission mode',
    menu: 'agent',
    keys: ['$mod+Shift+m'],
    ...forAgent(actions.nextMode, canChoose),
  },
  compact: {
    title: 'Compact the conversation',
    menu: 'agent',
    keys: [],
    ...forAgent(
      actions.compact,
      (agent) => agent.kind === 'conversation' && canChoose(agent) && agent.facts.contextTokens !== undefined,
    ),
  },
  background: {
    title: 'Send the running command to the background',
    menu: 'agent',
    keys: ['$mod+b'],
    ...forAgent(actions.sendToBackground, ({ id }) => actions.slowCommandsOf(id).length > 0),
  },
  shell: {
    title: "Show or hide a shell in the agent's folder",
    menu: 'view',
    keys: ['Control+Backquote'],
    ...forAgent(toggleShell, ({ isDemo }) => !isDemo),
  },
  beside: {
    title: 'Show two agents side by side, or only one',
    menu: 'view',
    keys: ['$mod+Shift+s'],
    ...forAgent(
      ({ id }) => togglePair(id),
      () => tabOrder().length > 1,
    ),
  },
  otherPane: {
    title: 'Go to the agent beside this one',
    menu: 'view',
    keys: ['F6'],
    ...forAgent(
      ({ id }) => goToOtherPane(id),
      () => useUi.getState().pair !== undefined,
    ),
  },
  tabsPlace: {
    title: 'Put the tabs at the top, or at the side',
    menu: 'view',
    keys: [],
    run: () => void changeSettings({ tabs: currentSettings().tabs === 'side' ? 'top' : 'side' }),
  },
  sendAgain: {
    title: 'Send the messages that were not sent',
    menu: 'agent',
    keys: [],
    ...forAgent(
      (agent) => notSent(agent).forEach(({ id }) => sendAgain(agent.id, id)),
      (agent) => notSent(agent).length > 0,
    ),
  },
  rewind: {
    title: 'Rewind or fork from one of your messages',
    menu: 'agent',
    keys: ['$mod+Shift+r'],
    ...forAgent(openLatestRewind, offersRewind),
  },
  runList: {
    title: 'Run this list: an agent for each task',
    menu: 'agent',
    keys: [],
    ...forAgent(runs.runMainList, runs.canRunMainList),
  },
  pauseRun: { title: 'Pause the run', keys: [], ...forAgent(...runs.onRun('pause')) },
  resumeRun: { title: 'Resume the run', keys: [], ...forAgent(...runs.onRun('resume')) },
  stopRun: { title: 'Stop the run', keys: [], ...forAgent(...runs.onRun('stop')) },
  goToRun: {
    title: "Go to this worker's run",
    keys: [],
    ...forAgent(runs.goToRunOf, ({ worker }) => worker !== undefined),
  },
  mergeTask: { title: "Merge this worker's task", keys: [], ...forAgent(...runs.onTask('merge')) },
  retryTask: { title: "Retry this worker's task", keys: [], ...forAgent(...runs.onTask('retry')) },
  reconnect: {
    title: 'Reconnect the MCP servers that failed',
    menu: 'agent',
    keys: [],
    ...forAgent(
      ({ id, facts }) => failedAmong(facts.servers).forEach((name) => actions.reconnectServer(id, name)),
      ({ facts }) => failedAmong(facts.servers).length > 0,
    ),
  },
  reviewTrust: {
    title: "Restart the agent, and ask about its folder's settings again",
    menu: 'agent',
    keys: [],
    ...forAgent(
      ({ id }) => void tell({ type: 'review-trust', agentId: id }),
      ({ controls }) => controls?.omissions.includes('folder-settings') ?? false,
    ),
  },
  newAgent: { title: 'New agent', menu: 'file', keys: ['$mod+n'], run: () => useUi.setState({ dialog: 'launcher' }) },
  openLog: { title: 'Open a log', menu: 'file', keys: ['$mod+l'], run: () => window.taskdeck.pickLog() },
  runAgain: {
    title: 'Run the command again',
    menu: 'agent',
    keys: ['F5'],
    macKeys: ['$mod+r', 'F5'],
    ...forAgent(
      ({ id }) => void tell({ type: 'resume', agentId: id }),
      ({ kind, isConnected }) => kind === 'command' && !isConnected,
    ),
  },
  stop: {
    title: 'Stop the command',
    menu: 'agent',
    keys: ['Shift+F5'],
    macKeys: ['$mod+.', 'Shift+F5'],
    ...forAgent(actions.interrupt, ({ kind, isConnected }) => kind === 'command' && isConnected === true),
  },
  stopAgent: {
    title: 'Stop the agent, and keep its tab',
    menu: 'agent',
    keys: [],
    ...forAgent(
      (agent) => actions.stopAgents([agent]),
      ({ isConnected, isAttached, command }) => isConnected === true && !isAttached && !command,
    ),
  },
  finish: {
    title: 'Finish the run or worktree: merge, keep or discard',
    menu: 'agent',
    keys: [],
    ...forAgent(({ id }) => openFinish(id), canFinish),
  },
  stopAll: { title: 'Stop all agents, on every machine', menu: 'agent', keys: [], run: () => actions.stopAgents() },
  keep: {
    title: `Keep the agent running when ${whatEndsAgents()}`,
    menu: 'agent',
    keys: [],
    ...forAgent(
      ({ id }) => void tell({ type: 'keep', agentId: id, isKept: true }),
      ({ kind, isKept, isDemo }) => kind !== 'watched' && !isKept && !isDemo,
    ),
  },
  stopKeeping: {
    title: `End the agent when ${whatEndsAgents()}`,
    menu: 'agent',
    keys: [],
    ...forAgent(
      ({ id }) => void tell({ type: 'keep', agentId: id, isKept: false }),
      ({ isKept, machine }) => isKept === true && !machine && !currentSettings().keepsAgents,
    ),
  },
  connect: {
    title: "Connect to the agent's machine now",
    menu: 'agent',
    keys: [],
    ...forAgent(
      ({ machine = THIS_MACHINE }) => connect(machine),
      ({ lastHeardAt }) => lastHeardAt !== undefined,
    ),
  },
  reopen: {
    title: 'Reopen as Terminal or Conversation',
    menu: 'agent',
    keys: ['$mod+Shift+o'],
    ...forAgent(actions.reopen, canReopen),
  },
  attach: {
    title: 'Attach to the background session',
    menu: 'agent',
    keys: ['$mod+Shift+a'],
    ...forAgent(actions.attach, canAttach),
  },
  detach: {
    title: 'Detach, and leave the background session running',
    menu: 'agent',
    keys: [],
    ...forAgent(actions.detach, ({ isAttached }) => isAttached === true),
  },
  find: {
    title: 'Find in the conversation or terminal',
    menu: 'edit',
    keys: ['$mod+f'],
    ...forAgent(({ id }) => actions.find(id)),
  },
  latest: {
    title: 'Scroll to the latest output',
    menu: 'view',
    keys: ['Alt+End'],
    macKeys: ['$mod+Alt+ArrowDown'],
    ...forAgent(
      ({ id }) => actions.showLatest(id),
      ({ id }) => viewOf(id).anchor !== 'end',
    ),
  },
  transcript: {
    title: "Show the terminal's transcript",
    menu: 'view',
    keys: [],
    ...forAgent(({ id }) => actions.showTranscript(id, true), isLiveTerminal),
  },
  close: { title: 'Close the agent', menu: 'file', keys: ['$mod+w'], ...forAgent(actions.closeAgent) },
  rename: {
    title: 'Rename the tab',
    menu: 'tabs',
    keys: ['F2'],
    ...forAgent(({ id }) => useUi.setState({ renamingId: id })),
  },
  next: {
    title: 'Next tab',
    menu: 'tabs',
    keys: ['Control+Tab', 'Control+PageDown'],
    macKeys: ['$mod+Alt+ArrowRight', 'Control+Tab', 'Control+PageDown'],
    repeats: true,
    ...forAgent(({ id }) => actions.selectNeighbour(id, 1)),
  },
  previous: {
    title: 'Previous tab',
    menu: 'tabs',
    keys: ['Control+Shift+Tab', 'Control+PageUp'],
    macKeys: ['$mod+Alt+ArrowLeft', 'Control+Shift+Tab', 'Control+PageUp'],
    repeats: true,
    ...forAgent(({ id }) => actions.selectNeighbour(id, -1)),
  },
  byNumber: {
    title: 'Tab by number (9 is the last)',
    keys: ['$mod+(Digit[1-9])', '$mod+Shift+(Digit[1-9])'],
    macKeys: ['$mod+(Digit[1-9])'],
    fixedLabel: '$mod+1…9',
    isKeyOnly: true,
    run: selectByNumber,
  },
  moveLeft: {
    title: 'Move the tab up or left',
    menu: 'tabs',
    keys: ['Control+Shift+PageUp'],
    macKeys: ['$mod+Control+ArrowUp', 'Control+Shift+PageUp'],
    ...forAgent(({ id }) => moveTab(id, -1)),
  },
  moveRight: {
    title: 'Move the tab down or right',
    menu: 'tabs',
    keys: ['Control+Shift+PageDown'],
    macKeys: ['$mod+Control+ArrowDown', 'Control+Shift+PageDown'],
    ...forAgent(({ id }) => moveTab(id, 1)),
  },
  demo: { title: 'Watch a demo', menu: 'help', keys: [], run: () => void tell({ type: 'start-demo' }) },
  settings: { title: 'Settings', menu: 'file', keys: ['$mod+,'], run: () => useUi.setState({ dialog: 'settings' }) },
  keys: {
    title: 'Show or change the keys',
    menu: 'help',
    keys: ['F1'],
    macKeys: ['$mod+/', 'F1'],
    run: () => useUi.setState({ dialog: 'keys' }),
  },
  errorLog: { title: 'Open the error log', menu: 'help', keys: [], run: () => window.taskdeck.openErrorLog() },
} satisfies Record<string, Omit<Command, 'id'>>

export const COMMANDS = Object.fromEntries(
  Object.entries(TABLE).map(([id, entry]) => [id, { id, ...entry }]),
) as Record<keyof typeof TABLE, Command>
export const ALL_COMMANDS = Object.values(COMMANDS)

export function isAvailable({ suits }: Command): boolean {
  const agent = selectedAgent()
  return !suits || (agent !== undefined && suits(agent.info))
}
