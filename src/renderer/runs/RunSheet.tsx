import './run-sheet.css'
import { useCallback, useState } from 'react'
import type { AgentInfo } from '../../core/agent/info'
import { isLiveTerminal } from '../../core/agent/status'
import { EVERYDAY_MODES } from '../../core/launch/modes'
import type { RunPreview } from '../../core/runs/info'
import type { RunOptions } from '../../core/runs/options'
import type { Task } from '../../core/tasks/model'
import { messageOf, plural } from '../../core/text'
import { showTranscript } from '../commands/actions'
import { Dialog } from '../common/Dialog'
import { FormError, Switch, TextField } from '../common/fields'
import { Literal } from '../common/Literal'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ModeField, ModelField, unlessBlank } from '../launcher/ChoiceFields'
import { ask, showError } from '../state/host'
import { useAgent } from '../state/host-state'
import { currentSettings } from '../state/settings'
import { changeView } from '../state/ui'
import { goToRun } from './go-to'
import { ParallelField, SpendingField } from './limit-fields'
import { closeRunDialog } from './open'
import { PlanEditor } from './PlanEditor'
import { usePlanDraft } from './usePlanDraft'
import { useSubmit } from './useSubmit'

const NO_TASKS: Task[] = []

interface Props {
  info: AgentInfo
  listId: string
}

interface FieldsProps {
  options: RunOptions
  modes: string[]
  onChange: (change: Partial<RunOptions>) => void
}

function OptionFields({ options, modes, onChange }: FieldsProps) {
  const command = (name: 'setup' | 'check') => ({
    defaultValue: options[name],
    spellCheck: false,
    onChange: (text: string) => onChange({ [name]: unlessBlank(text) }),
  })
  return (
    <div className="fields">
      <ParallelField limits={options} onChange={onChange} />
      <TextField
        label="Set-up command"
        placeholder="Such as npm ci"
        title="Run once in each fresh worktree"
        {...command('setup')}
      />
      <TextField
        label="Check command"
        placeholder="Such as npm test"
        title="A task is merged only if this exits with 0"
        {...command('check')}
      />
      <TextField
        label="Branch"
        required
        spellCheck={false}
        defaultValue={options.branch}
        onChange={(text) => onChange({ branch: text.trim() })}
      />
      <ModelField defaultValue={options.model} onChange={(text) => onChange({ model: unlessBlank(text) })} />
      <ModeField mode={options.mode} modes={modes} onChange={(mode) => onChange({ mode })} />
      <SpendingField limits={options} onChange={onChange} />
      <Switch
        label="Hold each task for review"
        isOn={options.holdsForReview ?? false}
        onChange={(holdsForReview) => onChange({ holdsForReview })}
      />
    </div>
  )
}

function Uncommitted({ count, paths }: RunPreview['uncommitted']) {
  const names = `${paths.join(', ')}${count > paths.length ? ', …' : ''}`
  return (
    <p className="run-uncommitted truncate" title={names}>
      {plural(count, 'file has', 'files have')} uncommitted changes: <Literal text={names} />
    </p>
  )
}

/** In a terminal, the message that tells the lead of its run is only pasted, so go there for the person to press Enter. */
function goToTerminal(agentId: string): void {
  if (!currentSettings().pinsTasks) changeView(agentId, { overlay: undefined })
  showTranscript(agentId, false)
}

function RunForm({ info, listId, preview }: Props & { preview: RunPreview }) {
  const { from, uncommitted, notes } = preview
  const tasks = useAgent(info.id, ({ lists }) => lists.find(({ id }) => id === listId)?.tasks) ?? NO_TASKS
  const [options, setOptions] = useState(preview.options)
  const [includesUncommitted, setIncludesUncommitted] = useState(false)
  const plan = usePlanDraft(tasks, preview.taskIds, options.parallel)
  const { taskIds, blockedBy } = plan

  async function start(): Promise<void> {
    const started = await ask({
      type: 'start-run',
      agentId: info.id,
      listId,
      taskIds,
      blockedBy,
      options,
      includesUncommitted,
    })
    closeRunDialog()
    if (isLiveTerminal(info)) goToTerminal(info.id)
    else goToRun(info.id)
    if (started.notes.length > 0) showError(started.notes.join(' '))
  }
  const { handlers, isSending, refusal } = useSubmit(plan.refusal ? undefined : start)
  const atOnce = plan.start.first.length
  // A run that is starting changes the list, which is no reason for a refusal.
  const planRefusal = isSending ? undefined : plan.refusal
  return (
    <form {...handlers}>
      <div className="run-notes">
        <p className="muted">
          Each task gets an agent and a worktree, and is merged into a new branch from <Literal text={from} />. Your
          checkout is not touched.
        </p>
        {notes.map((note) => (
          <p key={note} className="muted">
            {note}
          </p>
        ))}
        {uncommitted.count > 0 && (
          <>
            <Uncommitted {...uncommitted} />
            <Switch
              label="Start from these changes. Otherwise the workers do not see them."
              isOn={includesUncommitted}
              onChange={setIncludesUncommitted}
            />
          </>
        )}
      </div>
      <div className="run-columns">
        <PlanEditor plan={plan} />
        <OptionFields
          options={options}
          modes={info.controls?.modes.length ? info.controls.modes : EVERYDAY_MODES}
          onChange={(change) => setOptions({ ...options, ...change })}
        />
      </div>
      <div className="dialog-actions">
        <FormError text={planRefusal ?? refusal} />
        <span className="spacer muted" role="status">
          {!plan.refusal &&
            `${plural(atOnce, 'task starts', 'tasks start')} at once, ${plural(taskIds.length - atOnce, 'waits', 'wait')}.`}
          {!plan.refusal && options.check === undefined && <span> With no check, they merge untested.</span>}
        </span>
        <button type="button" className="button" onClick={closeRunDialog}>
          {isSending ? 'Close' : 'Cancel'}
        </button>
        <button className="button primary" aria-disabled={isSending || plan.refusal !== undefined}>
          {isSending ? 'Starting…' : 'Start'}
        </button>
      </div>
    </form>
  )
}

export function RunSheet({ info, listId }: Props) {
  const agentId = info.id
  const answer = useLatestAnswer<RunPreview | string>(
    useCallback(() => ask({ type: 'preview-run', agentId, listId }).catch(messageOf), [agentId, listId]),
  )
  return (
    <Dialog title="Run this list" className={typeof answer === 'string' ? '' : 'run-sheet'} onClose={closeRunDialog}>
      {typeof answer === 'object' ? (
        <RunForm info={info} listId={listId} preview={answer} />
      ) : (
        <>
          {answer === undefined ? <p className="muted">Looking at the repository…</p> : <FormError text={answer} />}
          <div className="dialog-actions">
            <button className="button" onClick={({ detail }) => detail < 2 && closeRunDialog()}>
              Close
            </button>
          </div>
        </>
      )}
    </Dialog>
  )
}
