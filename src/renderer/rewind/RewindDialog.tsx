import './rewind.css'
import { useEffect, useId, useRef, useState, type KeyboardEvent } from 'react'
import type { AgentInfo } from '../../core/agent/info'
import { isBusy } from '../../core/agent/status'
import { sinceScope } from '../../core/changes/scopes'
import { whyNotNow } from '../../core/conversation/rewind'
import { clip, messageOf, oneLine, plural } from '../../core/text'
import { closeAct } from '../acts/open'
import { PreviewBody } from '../acts/PreviewBody'
import { useActPreview } from '../acts/useActPreview'
import { Dialog } from '../common/Dialog'
import { FormError, SelectField, Switch } from '../common/fields'
import { refocusAfter } from '../common/focus'
import { useDeliberatePress } from '../requests/useDeliberatePress'
import { returnToDraft } from '../state/drafts'
import { ask, showError } from '../state/host'
import { useAgent } from '../state/host-state'
import { changeView } from '../state/ui'
import { consequencesOf, type Way } from './consequences'
import { useMessages } from './useMessages'
import { useRewindPreview } from './useRewindPreview'

const MAX_CHOICE = 80
const WAYS: [Way, string][] = [
  ['keep-files', 'Rewind, and keep the files'],
  ['put-back', 'Rewind, and put the files back'],
  ['fork', 'Fork into a new tab'],
]

function RewindForm({ info, firstEntryId }: { info: AgentInfo; firstEntryId: number }) {
  const { id: agentId, review } = info
  const messages = useMessages(agentId, firstEntryId)
  const [entryId, setEntryId] = useState(firstEntryId)
  const [edits, setEdits] = useState<Record<number, string>>({})
  const [way, setWay] = useState<Way>('keep-files')
  const [keepsImages, setKeepsImages] = useState(true)
  const [run, setRun] = useState<'under-way' | { failure: string }>()
  // It stays for a second try, so that a rewind whose answer was lost is not made twice.
  const [messageId] = useState(() => crypto.randomUUID())
  const field = useRef<HTMLTextAreaElement>(null)
  const fieldId = useId()
  const isUnderWay = run === 'under-way'
  // The fields lose the focus while they are disabled.
  useEffect(() => {
    field.current?.focus()
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length)
  }, [isUnderWay])

  const { preview, error } = useRewindPreview(agentId, entryId, isUnderWay || isBusy(info.status))
  const files = useActPreview(
    way === 'put-back' ? { type: 'preview-undo', agentId, scope: sinceScope(entryId) } : undefined,
  )
  const hasSeenFiles = useDeliberatePress(files.accepted?.previewId).isReady && files.accepted
  const text = edits[entryId] ?? messages.get(entryId) ?? ''
  const imageCount = info.kind === 'conversation' ? (preview?.imageCount ?? 0) : 0
  const refusal = isUnderWay ? undefined : (whyNotNow(info, way === 'fork') ?? error)
  const hasMessage = text.trim() !== '' || (keepsImages && imageCount > 0)
  const isReady = preview && hasMessage && !refusal && !isUnderWay && (way !== 'put-back' || hasSeenFiles)

  async function confirm(): Promise<void> {
    if (!isReady) return
    setRun('under-way')
    const fields = { agentId, messageId, text, keepsImages, turnId: preview.turnId }
    try {
      if (way === 'fork') await ask({ type: 'fork', ...fields })
      else await ask({ type: 'rewind', ...fields, files: way === 'put-back' ? files.accepted : undefined })
      if (way !== 'fork') changeView(agentId, { showsTranscript: false, anchor: 'end', opened: [] })
      if (field.current) refocusAfter(closeAct)
    } catch (why) {
      setRun({ failure: messageOf(why) })
      files.refresh()
      if (field.current) return
      // The person has closed the dialog meanwhile.
      showError(why)
      returnToDraft(agentId, [{ text }])
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    // The key that opened the dialog may still be held.
    if (!event.repeat) void confirm()
  }

  const waiting = refusal || isUnderWay ? [] : ['Working out what would happen…']
  const consequences = preview ? consequencesOf(way, preview, info, files.preview) : waiting
  const choices = [...messages].map(([id, said]) => [id, clip(oneLine(said), MAX_CHOICE) || '(an image)'] as const)
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault()
        void confirm()
      }}
    >
      <fieldset className="fields rewind-fields" disabled={isUnderWay}>
        <SelectField
          label="Go back to"
          value={`${entryId}`}
          choices={Object.fromEntries(choices)}
          onChange={(id) => setEntryId(Number(id))}
        />
        <label htmlFor={fieldId}>Send instead</label>
        <textarea
          id={fieldId}
          ref={field}
          className="field"
          value={text}
          onChange={({ target }) => setEdits({ ...edits, [entryId]: target.value })}
          onKeyDown={onKeyDown}
        />
        {imageCount > 0 && (
          <Switch label={`With its ${plural(imageCount, 'image')}`} isOn={keepsImages} onChange={setKeepsImages} />
        )}
        <div className="rewind-ways" role="radiogroup" aria-label="How to go on">
          {WAYS.filter(([some]) => some !== 'put-back' || review).map(([some, label]) => (
            <label key={some} className="switch">
              <input type="radio" name="way" checked={way === some} onChange={() => setWay(some)} />
              {label}
            </label>
          ))}
        </div>
      </fieldset>
      <ul className="rewind-consequences muted selectable" aria-label="What will happen" aria-live="polite">
        {consequences.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      {way === 'put-back' && !isUnderWay && !refusal && <PreviewBody state={files} />}
      <div className="dialog-actions">
        <FormError text={refusal ?? (typeof run === 'object' ? run.failure : undefined)} />
        <button type="button" className="button" onClick={({ detail }) => detail < 2 && closeAct()}>
          {isUnderWay ? 'Close' : 'Cancel'}
        </button>
        <button
          className="button primary"
          aria-disabled={!isReady}
          onClick={(event) => event.detail > 1 && event.preventDefault()}
        >
          {way === 'fork' ? (isUnderWay ? 'Forking…' : 'Fork and send') : isUnderWay ? 'Rewinding…' : 'Rewind and send'}
        </button>
      </div>
    </form>
  )
}

export function RewindDialog({ agentId, entryId }: { agentId: string; entryId: number }) {
  const info = useAgent(agentId, (agent) => agent.info)
  const isGone = info === undefined
  useEffect(() => {
    if (isGone) closeAct()
  }, [isGone])
  return (
    <Dialog title="Rewind or fork" onClose={closeAct}>
      {info && <RewindForm info={info} firstEntryId={entryId} />}
    </Dialog>
  )
}
