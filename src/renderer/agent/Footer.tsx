import { GitBranch } from 'lucide-react'
import type { AgentInfo } from '../../core/api'
import { modeName } from '../../core/claude/modes'
import { isBusy, isClaude } from '../../core/conversation/status'
import { compactNumber } from '../../core/text'
import { interrupt } from '../commands/actions'
import { focusPrompt } from '../common/focus'
import { tooltipOf } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { onKeys } from '../common/keys'
import { tell } from '../state/host'
import { useShortFolder } from '../state/workspace'

interface PickerProps {
  label: string
  /** What holds now. It changes only once the agent has confirmed the choice. */
  current: string
  choices: { value: string; label: string }[]
  disabled: boolean
  onPick: (value: string) => void
}

function Picker({ label, current, choices, disabled, onPick }: PickerProps) {
  return (
    <select
      aria-label={label}
      title={label}
      value=""
      disabled={disabled}
      onChange={({ target }) => {
        onPick(target.value)
        focusPrompt()
      }}
      onKeyDown={(event) => onKeys(event, { Escape: focusPrompt, ArrowDown: open, ArrowUp: open })}
    >
      <option value="" hidden>
        {current}
      </option>
      {choices.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  )
}

/** On a closed list an arrow would pick the next choice unseen. */
function open(): void {
  if (document.activeElement instanceof HTMLSelectElement) document.activeElement.showPicker()
}

function contextUsed({ contextTokens, contextWindow }: AgentInfo): string | undefined {
  if (contextTokens === null) return undefined
  return `${compactNumber(contextTokens)}${contextWindow ? ` of ${compactNumber(contextWindow)}` : ''} context`
}

export function Footer({ info }: { info: AgentInfo }) {
  const shorten = useShortFolder()
  const { id: agentId, costUsd, backgroundWork, kind } = info
  const isFixed = !info.isConnected || info.isDemo || kind !== 'conversation'
  const folder = info.workFolder ?? info.folder
  const context = contextUsed(info)

  return (
    <footer className="agent-footer">
      <span className="agent-folder truncate selectable" title={folder}>
        {shorten(folder)}
      </span>
      {info.branch && (
        <span className="agent-branch" title={`Branch ${info.branch}`}>
          <GitBranch size={12} role="img" aria-label="Branch" />
          <span className="truncate selectable">{info.branch}</span>
        </span>
      )}
      <Picker
        label="Model"
        current={info.model ?? (!isClaude(info) ? '' : 'Default model')}
        choices={info.models}
        disabled={isFixed}
        onPick={(model) => void tell({ type: 'set-model', agentId, model })}
      />
      <Picker
        label="Permission mode"
        current={info.mode ? modeName(info.mode) : !isClaude(info) ? '' : 'Default permissions'}
        choices={info.modes.map((value) => ({ value, label: modeName(value) }))}
        disabled={isFixed}
        onPick={(mode) => void tell({ type: 'set-mode', agentId, mode })}
      />
      {costUsd !== null && (
        <span className="when-roomy" title="Cost so far, as Claude Code estimates it">
          ${costUsd.toFixed(2)}
        </span>
      )}
      {context && (
        <span className="when-wide" title="Tokens in the context window">
          {context}
        </span>
      )}
      <span className="spacer" />
      {backgroundWork && <span className="truncate">{backgroundWork}</span>}
      {isClaude(info) && !info.isDemo && !isBusy(info.status) && (
        <button className="when-wide" title={tooltipOf(COMMANDS.reopen)} onClick={COMMANDS.reopen.run}>
          Open as {kind === 'terminal' ? 'Conversation' : 'Terminal'}
        </button>
      )}
      {info.status === 'working' && kind === 'conversation' && info.isConnected && (
        <button className="interrupt" onClick={() => interrupt(info)}>
          <span className="pulse" />
          {info.isCompacting ? 'Compacting' : 'Working'} <kbd>Esc</kbd> interrupt
        </button>
      )}
      <button className="when-roomy" title={tooltipOf(COMMANDS.keys)} onClick={COMMANDS.keys.run}>
        Keys
      </button>
    </footer>
  )
}
