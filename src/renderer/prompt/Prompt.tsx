import './prompt.css'
import { useEffect, useRef, useState, type ClipboardEvent, type KeyboardEvent } from 'react'
import { flushSync } from 'react-dom'
import { outboxOf, type AgentInfo } from '../../core/agent/info'
import { canChoose } from '../../core/agent/status'
import { nextMode } from '../commands/actions'
import { onKeys } from '../common/keys'
import { editMessage } from '../outbox/actions'
import { draftOf, imagesOf, returnToDraft, setDraft, setImages, useDraft } from '../state/drafts'
import { tell } from '../state/host'
import { changeView } from '../state/ui'
import { Attachments } from './Attachments'
import { completionId, Completions } from './Completions'
import { attachImages, imagesRead, isImage } from './images'
import { useCompletions, type Completion } from './useCompletions'
import { useHistory } from './useHistory'

const PAGE_SHARE = 0.85

function scrollLog(pages: number): void {
  const log = document.getElementById('log')
  log?.scrollBy({ top: pages * log.clientHeight * PAGE_SHARE })
}

async function send(agentId: string): Promise<void> {
  await imagesRead()
  const text = draftOf(agentId)
  // These commands never reach the model, so the images wait for the next message.
  const images = /^\/(model|clear|compact)\b/.test(text) ? [] : imagesOf(agentId)
  if (text.trim() === '' && images.length === 0) return
  setDraft(agentId, '')
  setImages(agentId, imagesOf(agentId).slice(images.length))
  changeView(agentId, { anchor: 'end' })
  if (!(await tell({ type: 'send', agentId, text, images }))) returnToDraft(agentId, [{ text, images }])
}

export function Prompt({ info }: { info: AgentInfo }) {
  const { id: agentId, status } = info
  const draft = useDraft(agentId)
  const input = useRef<HTMLTextAreaElement>(null)
  /** Where the person last typed, and which completion is highlighted. Undefined while the list is closed. */
  const [offer, setOffer] = useState<{ caret: number; index: number }>()
  const { title, completions } = useCompletions(info, draft, offer?.caret)
  const active = completions[offer?.index ?? 0] ?? completions[0]

  const lastWaiting = outboxOf(info).findLast(({ state }) => state !== 'sending')

  const recall = useHistory(draft, (text) => {
    setOffer(undefined)
    setDraft(agentId, text)
  })
  const complete = ({ upToCaret, leadsOn }: Completion) => {
    const caret = upToCaret.length
    flushSync(() => {
      setDraft(agentId, upToCaret + draft.slice(offer?.caret).replace(leadsOn ? '' : /^ /, ''))
      setOffer(leadsOn ? { caret, index: 0 } : undefined)
    })
    input.current?.setSelectionRange(caret, caret)
  }

  useEffect(() => {
    const element = input.current
    element?.setSelectionRange(element.value.length, element.value.length)
    // The tab row, the overlay or a request may have the focus already, and for a reason.
    if (document.activeElement === document.body) element?.focus()
  }, [])

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    if (event.shiftKey) return onKeys(event, { Tab: () => canChoose(info) && (event.repeat || nextMode(info)) })
    if (active && offer) {
      const move = (step: number) =>
        setOffer({ ...offer, index: (completions.indexOf(active) + step + completions.length) % completions.length })
      onKeys(event, {
        ArrowDown: () => move(1),
        ArrowUp: () => move(-1),
        Tab: () => complete(active),
        Enter: () => draft !== active.upToCaret.trimEnd() && complete(active),
        Escape: () => setOffer(undefined),
      })
    }
    onKeys(event, {
      Enter: () => void send(agentId),
      ArrowUp: () =>
        draft === '' && lastWaiting
          ? editMessage(agentId, lastWaiting.id)
          : !draft.slice(0, event.currentTarget.selectionStart).includes('\n') && recall(1),
      ArrowDown: () => !draft.slice(event.currentTarget.selectionEnd).includes('\n') && recall(-1),
      PageUp: () => scrollLog(-1),
      PageDown: () => scrollLog(1),
    })
  }

  const onPaste = (event: ClipboardEvent) => {
    const { files, types } = event.clipboardData
    // A spreadsheet copies its cells as text and as a picture. The text is what was meant.
    const isText = types.includes('text/html') && types.includes('text/plain')
    const images = isText ? [] : [...files].filter(isImage)
    if (images.length > 0) event.preventDefault()
    attachImages(agentId, images)
  }

  return (
    <>
      <Attachments agentId={agentId} />
      <div className="prompt">
        <textarea
          ref={input}
          id="prompt"
          aria-label="Message"
          aria-autocomplete="list"
          aria-controls={active && 'completions'}
          aria-activedescendant={active && completionId(completions.indexOf(active))}
          placeholder={status === 'working' ? 'Message the agent as it works' : 'Message the agent'}
          rows={1}
          value={draft}
          onChange={({ target }) => {
            setOffer({ caret: target.selectionStart, index: 0 })
            setDraft(agentId, target.value)
          }}
          onSelect={({ currentTarget }) =>
            setOffer((open) => (open?.caret === currentTarget.selectionStart ? open : undefined))
          }
          onBlur={() => setOffer(undefined)}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        {active && <Completions title={title} completions={completions} active={active} onPick={complete} />}
      </div>
    </>
  )
}
