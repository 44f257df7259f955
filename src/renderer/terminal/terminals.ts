// One xterm for each terminal agent, and for each shell. They live outside React, so that a tab switch keeps scrollback and selection.
import '@xterm/xterm/css/xterm.css'
import { FitAddon } from '@xterm/addon-fit'
import { SearchAddon } from '@xterm/addon-search'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { WebLinksAddon } from '@xterm/addon-web-links'
import { Terminal } from '@xterm/xterm'
import type { TerminalName, TerminalOutput } from '../../core/protocol/messages'
import { SCROLLBACK_LINES } from '../../core/limits'
import { isWebLink } from '../../core/text'
import { isMac } from '../common/key-press'
import { tell } from '../state/host'
import { currentSettings } from '../state/settings'
import { useHostState } from '../state/host-state'
import { isForTerminal } from './keys'
import { currentTheme, darkScheme, loadTerminalFont, TERMINAL_FONT } from './theme'

export interface AgentTerminal {
  agentId: string
  terminal: Terminal
  search: SearchAddon
  /** Moves the terminal into `frame`. */
  showIn(frame: HTMLElement): void
  fit(): void
}

const terminals = new Map<string, AgentTerminal>()
const keyOf = ({ agentId, isShell }: TerminalName) => (isShell ? `${agentId} shell` : agentId)

/** A plain click belongs to selecting, and to programs that use the mouse. On a Mac, Ctrl+click is a right click. */
function openLink({ ctrlKey, metaKey }: MouseEvent, url: string): void {
  if ((isMac() ? metaKey : ctrlKey) && isWebLink(url)) open(url)
}

function create(name: TerminalName): AgentTerminal {
  const terminal = new Terminal({
    fontFamily: TERMINAL_FONT,
    fontSize: currentSettings().fontSize,
    theme: currentTheme(),
    scrollback: SCROLLBACK_LINES,
    // Claude Code picks its colours for its own theme, which need not match ours.
    minimumContrastRatio: 4.5,
    macOptionIsMeta: currentSettings().optionAsMeta,
    // Without this, a Mac has no way to select text while a program uses the mouse.
    macOptionClickForcesSelection: true,
    linkHandler: { activate: openLink },
    allowProposedApi: true,
  })
  const [fitter, search] = [new FitAddon(), new SearchAddon()]
  for (const addon of [fitter, search, new Unicode11Addon(), new WebLinksAddon(openLink)]) terminal.loadAddon(addon)
  terminal.unicode.activeVersion = '11'
  terminal.attachCustomKeyEventHandler((event) => isForTerminal(event, terminal))
  terminal.onData((data) => void tell({ type: 'write-terminal', ...name, data }))

  const fit = () => {
    if (!terminal.element?.isConnected) return
    fitter.fit()
    void tell({ type: 'resize-terminal', ...name, columns: terminal.cols, rows: Math.max(2, terminal.rows) })
  }
  const showIn = (frame: HTMLElement) => {
    if (terminal.element) return void frame.append(terminal.element)
    terminal.open(frame)
    // An agent's terminal stands for its prompt, so that `focusPrompt` sends the focus here.
    terminal.textarea?.toggleAttribute('data-prompt', !name.isShell)
    fit()
    void tell({ type: 'attach-terminal', ...name })
  }
  return { agentId: name.agentId, terminal, search, showIn, fit }
}

export function terminalOf(name: TerminalName): AgentTerminal {
  const terminal = terminals.get(keyOf(name)) ?? create(name)
  terminals.set(keyOf(name), terminal)
  return terminal
}

function draw(output: TerminalOutput): void {
  const { agentId, isShell, data } = output
  const shown = terminals.get(keyOf(output))
  if (!shown) return
  const { terminal } = shown
  if (output.type === 'data') {
    return terminal.write(data, () => void tell({ type: 'acknowledge-output', agentId, isShell, length: data.length }))
  }
  terminal.reset()
  terminal.resize(output.columns, output.rows)
  // The frame may have changed size while the screen was on its way.
  terminal.write(data, () => shown.fit())
}

export async function prepareTerminals(): Promise<void> {
  await loadTerminalFont()
  window.taskdeck.onTerminalOutput(draw)
  darkScheme.addEventListener('change', () => {
    for (const { terminal } of terminals.values()) terminal.options.theme = currentTheme()
  })
  useHostState.subscribe(({ agents, settings: { fontSize, optionAsMeta } }) => {
    for (const [key, shown] of terminals) {
      const { agentId, terminal } = shown
      if (terminal.options.macOptionIsMeta !== optionAsMeta) terminal.options.macOptionIsMeta = optionAsMeta
      if (terminal.options.fontSize !== fontSize) {
        terminal.options.fontSize = fontSize
        shown.fit()
      }
      if (agents[agentId]) continue
      terminal.dispose()
      terminals.delete(key)
    }
  })
}
