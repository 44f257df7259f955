import { GitBranch, Server } from 'lucide-react'
import type { Facts } from '../../core/agent/facts'
import type { AgentInfo } from '../../core/agent/info'
import { MODEL_ALIASES, modeName } from '../../core/launch/modes'
import { canChoose, canReopen, isBusy, isClaude, isLiveTerminal } from '../../core/agent/status'
import { compactNumber } from '../../core/text'
import { interrupt } from '../commands/actions'
import { focusPrompt } from '../common/focus'
import { tooltipOf } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { onKeys } from '../common/keys'
import { Literal } from '../common/Literal'
import { tell } from '../state/host'
import { useShortFolder } from '../state/host-state'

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

/** Opens the list, since on a closed one an arrow would pick the next choice unseen. */
function open(): void {
  if (document.activeElement instanceof HTMLSelectElement) document.activeElement.showPicker()
}

function contextUsed({ contextTokens, contextWindow }: Facts): string | undefined {
  if (contextTokens === undefined) return undefined
  return `${compactNumber(contextTokens)}${contextWindow ? ` of ${compactNumber(contextWindow)}` : ''} context`
}

export function Footer({ info }: { info: AgentInfo }) {
  const shorten = useShortFolder(info.machine)
  const { id: agentId, kind, facts } = info
  const { model, mode, fallbackModel, models = [], costUsd } = facts
  const { branch, backgroundWork } = info.session ?? {}
  const { modes = [], omissions = [] } = info.controls ?? {}
  const isFixed = !canChoose(info)
  const folder = facts.workFolder ?? info.folder
  const context = contextUsed(facts)

  return (
    <footer className="agent-footer">
      {info.machine && (
        <span className="agent-branch" title={`On ${info.machine}`}>
          <Server size={12} role="img" aria-label="Machine" />
          <span className="truncate selectable">{info.machine}</span>
        </span>
      )}
      <span className="agent-folder truncate selectable" title={folder}>
        <Literal text={shorten(folder)} />
      </span>
      {branch && (
        <span className="agent-branch" title={`Branch ${branch}`}>
          <GitBranch size={12} role="img" aria-label="Branch" />
          <span className="truncate selectable">{branch}</span>
        </span>
      )}
      <Picker
        label="Model"
        current={
          fallbackModel
            ? `${fallbackModel} (this turn)`
            : (model ?? (isClaude(info) ? 'Model as in your settings' : ''))
        }
        choices={models.length > 0 ? models : MODEL_ALIASES.map((value) => ({ value, label: value }))}
        disabled={isFixed}
        onPick={(model) => void tell({ type: 'set-model', agentId, model })}
      />
      <Picker
        label="Permission mode"
        current={mode ? modeName(mode) : isClaude(info) ? 'Mode as in your settings' : ''}
        choices={modes.map((value) => ({ value, label: modeName(value) }))}
        disabled={isFixed}
        onPick={(mode) => void tell({ type: 'set-mode', agentId, mode })}
      />
      {(isLiveTerminal(info) || info.cannotResume) && (model ?? mode) && (
        <span className="when-wide" title="Claude Code records a change of model or mode only with the next message">
          at its last message
        </span>
      )}
      {omissions.includes('folder-settings') && (
        <button className="chip" title={tooltipOf(COMMANDS.reviewTrust)} onClick={COMMANDS.reviewTrust.run}>
          Folder not trusted
        </button>
      )}
      {omissions.includes('subagent-lists') && (
        <span className="chip when-roomy" title="Managed settings (disableSideloadFlags) forbid Taskdeck's MCP server">
          No sub-agent lists
        </span>
      )}
      {info.isKept && !info.machine && (
        <span className="chip" title="It goes on when the window closes">
          Kept
        </span>
      )}
      {costUsd !== undefined && (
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
      {info.isAttached && (
        <button title={tooltipOf(COMMANDS.detach)} onClick={COMMANDS.detach.run}>
          <span className="when-wide">Background session</span> <kbd>Ctrl Z</kbd> detach
        </button>
      )}
      {canReopen(info) && !isBusy(info.status) && (
        <button className="when-wide" title={tooltipOf(COMMANDS.reopen)} onClick={COMMANDS.reopen.run}>
          Open as {kind === 'terminal' ? 'Conversation' : 'Terminal'}
        </button>
      )}
      {info.status === 'working' && kind === 'conversation' && info.isConnected && info.lastHeardAt === undefined && (
        <button className="interrupt" onClick={() => interrupt(info)}>
          <span className="pulse" />
          {facts.isCompacting ? 'Compacting' : 'Working'} <kbd>Esc</kbd> interrupt
        </button>
      )}
      <button className="when-roomy" title={tooltipOf(COMMANDS.keys)} onClick={COMMANDS.keys.run}>
        Keys
      </button>
    </footer>
  )
}
