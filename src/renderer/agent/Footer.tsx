import { GitBranch, Server } from 'lucide-react'
import type { Facts } from '../../core/agent/facts'
import type { AgentInfo } from '../../core/agent/info'
import { EFFORT_LEVELS, MODEL_ALIASES, modeName } from '../../core/launch/modes'
import { canChoose, canReopen, isBusy, isClaude, isLiveTerminal } from '../../core/agent/status'
import { capitalised, plural } from '../../core/text'
import { interrupt } from '../commands/actions'
import { focusPrompt } from '../common/focus'
import { tooltipOf } from '../commands/bindings'
import { COMMANDS, whatEndsAgents } from '../commands/commands'
import { bindingLabel } from '../common/key-labels'
import { onKeys } from '../common/keys'
import { Literal } from '../common/Literal'
import { tell } from '../state/host'
import { useShortFolder } from '../state/host-state'
import { ContextMeter } from './ContextMeter'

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

/** The levels of effort that the model has. Until a process has listed its models, they are the usual ones. */
function effortsOf({ model = '', models }: Facts): string[] {
  const own = models?.find(({ value, resolved }) => value === model || (resolved && model.startsWith(resolved)))
  return own?.efforts ?? EFFORT_LEVELS
}

export function Footer({ info }: { info: AgentInfo }) {
  const shorten = useShortFolder(info.machine)
  const { id: agentId, kind, facts } = info
  const { model, mode, effort, fallbackModel, models = [], costUsd } = facts
  const { branch, backgroundWork, commands = [] } = info.session ?? {}
  const { modes = [], omissions = [] } = info.controls ?? {}
  const isFixed = !canChoose(info)
  const folder = facts.workFolder ?? info.folder
  const efforts = effortsOf(facts)
  // Commands have a list of their own, above the strip.
  const isListed = kind === 'conversation' && backgroundWork === plural(commands.length, 'background command')

  return (
    <footer className="agent-footer">
      {info.machine && (
        <span className="agent-branch" title={`On ${info.machine}`}>
          <Server size={12} role="img" aria-label="Machine" />
          <span className="truncate selectable">{info.machine}</span>
        </span>
      )}
      <span className="agent-folder when-whole truncate selectable" title={folder}>
        <Literal text={shorten(folder)} />
      </span>
      {branch && (
        <span className="agent-branch when-whole" title={`Branch ${branch}`}>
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
      {effort && efforts.length > 0 && (
        <Picker
          label="Effort"
          current={`${capitalised(effort)} effort`}
          choices={efforts.map((value) => ({ value, label: capitalised(value) }))}
          disabled={isFixed}
          onPick={(effort) => void tell({ type: 'set-effort', agentId, effort })}
        />
      )}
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
        <span className="chip" title={`It goes on when ${whatEndsAgents()}`}>
          Kept
        </span>
      )}
      {costUsd !== undefined && (
        <span className="when-wide" title="Cost so far, as Claude Code estimates it">
          ${costUsd.toFixed(2)}
        </span>
      )}
      <ContextMeter info={info} />
      <span className="spacer" />
      {info.hasShell && (
        <button className="chip" title={tooltipOf(COMMANDS.shell)} onClick={COMMANDS.shell.run}>
          Shell
        </button>
      )}
      {backgroundWork && !isListed && <span className="truncate">{backgroundWork}</span>}
      {info.isAttached && (
        <button title={tooltipOf(COMMANDS.detach)} onClick={COMMANDS.detach.run}>
          <span className="when-wide">Background session</span> <kbd>{bindingLabel('Control+z')}</kbd> detach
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
          {facts.isCompacting ? 'Compacting' : 'Working'} <kbd>Esc</kbd> <span className="when-widest">interrupt</span>
        </button>
      )}
      <button className="when-wide" title={tooltipOf(COMMANDS.keys)} onClick={COMMANDS.keys.run}>
        Keys
      </button>
    </footer>
  )
}
