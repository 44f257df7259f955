import './finish.css'
import { useEffect, useState, type MouseEvent } from 'react'
import { labelOf, type AgentInfo } from '../../core/agent/info'
import { hasWorkToLose } from '../../core/agent/status'
import { isolated } from '../../core/invisibles'
import type { FinishPreview } from '../../core/runs/finishing'
import { OUTCOMES, type Outcome } from '../../core/runs/info'
import { ActForm } from '../acts/ActForm'
import { closeAct } from '../acts/open'
import { closeAtOnce, closeWithoutFinishing, lossesAtClose } from '../commands/actions'
import { Dialog } from '../common/Dialog'
import { Literal } from '../common/Literal'
import { ask, tell } from '../state/host'
import { useAgent } from '../state/host-state'
import { useUi } from '../state/ui'
import { hasOpenRun, hasWorktree } from './open'
import { useFinishPreview } from './useFinishPreview'
import { WholeDiff } from './WholeDiff'

const WORDS: Record<Outcome, { action: string; underWay: string }> = {
  merge: { action: 'Merge', underWay: 'Merging…' },
  keep: { action: 'Keep', underWay: 'Keeping…' },
  discard: { action: 'Discard', underWay: 'Discarding…' },
}

const labelFor = (outcome: Outcome, into = 'your branch') =>
  ({ merge: `Merge into ${into}`, keep: 'Keep the branch', discard: 'Discard it' })[outcome]

const isEmpty = ({ commits, files }: FinishPreview) => commits.length + files.length === 0

function Sentences({ label, texts, className }: { label: string; texts: string[]; className: string }) {
  if (texts.length === 0) return null
  return (
    <ul className={`finish-sentences selectable ${className}`} aria-label={label}>
      {texts.map((text) => (
        <li key={text}>
          <Literal text={text} by="phrase" />
        </li>
      ))}
    </ul>
  )
}

/** Work that is under way cannot be finished. */
function StopButton({ info }: { info: AgentInfo }) {
  const agentId = info.id
  const isRun = hasOpenRun(info)
  if (!(isRun ? info.run?.acts.includes('stop') : hasWorkToLose(info))) return null
  function stop({ detail, currentTarget }: MouseEvent<HTMLButtonElement>): void {
    if (detail > 1) return
    // The button is about to go, and would take the focus with it.
    currentTarget.form?.querySelector<HTMLElement>(':checked')?.focus()
    void tell(isRun ? { type: 'steer-run', agentId, act: 'stop' } : { type: 'stop', agentId })
  }
  return (
    <button type="button" className="button" onClick={stop}>
      Stop the {isRun ? 'run' : 'agent'}
    </button>
  )
}

interface FormProps {
  info: AgentInfo
  isClosing: boolean
  /** The run is finished, and the agent's own worktree comes next. */
  onNext: () => void
}

function FinishForm({ info, isClosing, onNext }: FormProps) {
  const agentId = info.id
  const isAway = useUi((ui) => ui.isAway ?? false)
  const { preview, error, isCurrent, refresh } = useFinishPreview(info, isAway)
  const [picked, setPicked] = useState<Outcome>()
  const [message, setMessage] = useState<string>()
  const outcome = picked ?? (preview && isEmpty(preview) ? 'discard' : 'merge')
  const choice = preview?.choices[outcome]
  const refusal = error ?? choice?.refusal
  const hasNext = preview?.of === 'run' && hasWorktree(info)
  const closes = isClosing && !hasNext
  const { effects = [], losses = [] } = (refusal === undefined && choice) || {}
  const atClose = closes && refusal === undefined ? lossesAtClose(info) : []
  const { action, underWay } = WORDS[outcome]
  const question = {
    title: `${action}, and lose this?`,
    body: losses.length > 0 ? 'It is not merged, and is kept nowhere else.' : 'The tab is closed too.',
    items: [...losses, ...atClose],
    action: `${action} and lose it`,
  }

  async function carryOut({ previewId }: { previewId: string }) {
    const acceptsLosses = losses.length > 0
    const done = await ask({
      type: 'finish',
      agentId,
      outcome,
      previewId,
      acceptsLosses,
      message: message?.trim() || undefined,
    })
    if (closes) closeAtOnce(agentId)
    else if (isClosing) onNext()
    const summary = (
      <p className="selectable">
        <Literal text={done} by="phrase" />
      </p>
    )
    return { summary, notes: [] }
  }

  function leave(): void {
    closeAct()
    closeWithoutFinishing(info)
  }

  return (
    <ActForm
      accepted={isCurrent && choice && refusal === undefined ? { previewId: choice.id } : undefined}
      hasFields={preview !== undefined}
      refresh={refresh}
      action={closes ? `${action} and close` : action}
      underWay={underWay}
      question={question.items.length > 0 ? question : undefined}
      carryOut={carryOut}
      otherActions={
        <>
          {refusal !== undefined && <StopButton info={info} />}
          {isClosing && !hasOpenRun(info) && (
            <button type="button" className="button" onClick={({ detail }) => detail < 2 && leave()}>
              Only close the tab
            </button>
          )}
        </>
      }
    >
      <div className="act-body">
        <p className="act-status muted" role="status">
          {!preview && !error && 'Looking at the work…'}
        </p>
        {preview && (
          <fieldset className="finish-choices">
            <legend>
              The work is on{' '}
              <code>
                <Literal text={preview.branch} />
              </code>
            </legend>
            {OUTCOMES.map((some) => (
              <label key={some} className="switch">
                <input type="radio" name="outcome" checked={outcome === some} onChange={() => setPicked(some)} />
                <span>
                  <Literal text={labelFor(some, preview.into)} by="phrase" />
                </span>
              </label>
            ))}
          </fieldset>
        )}
        <div className="finish-consequences" aria-live="polite">
          {refusal !== undefined && (
            <p className="act-refusal danger selectable">
              <Literal text={refusal} by="phrase" />
            </p>
          )}
          <Sentences label="What will happen" className="muted" texts={effects} />
          {question.items.length > 0 && <p className="danger">This would be lost:</p>}
          <Sentences label="What would be lost" className="danger" texts={question.items} />
        </div>
        {preview?.subject !== undefined && outcome !== 'discard' && refusal === undefined && (
          <label className="finish-subject">
            Subject
            <input
              className="field"
              required
              pattern=".*\S.*"
              value={message ?? preview.subject}
              onChange={({ target }) => setMessage(target.value)}
            />
          </label>
        )}
        {preview && <WholeDiff agentId={agentId} preview={preview} />}
      </div>
    </ActForm>
  )
}

export function FinishDialog({ agentId, isClosing }: { agentId: string; isClosing: boolean }) {
  const info = useAgent(agentId, (agent) => agent.info)
  const [isOfRun, setOfRun] = useState(info !== undefined && hasOpenRun(info))
  const isGone = info === undefined
  useEffect(() => {
    if (isGone) closeAct()
  }, [isGone])
  if (!info) return null
  const title = `Finish the ${isOfRun ? 'run' : 'worktree'}: ${isolated(labelOf(info))}`
  return (
    <Dialog className="finish" title={title} onClose={closeAct}>
      <FinishForm key={`${isOfRun}`} info={info} isClosing={isClosing} onNext={() => setOfRun(false)} />
    </Dialog>
  )
}
