import './prompt.css'
import { useCallback, useEffect, useRef, type ClipboardEvent, type KeyboardEvent } from 'react'
import { outboxOf, type AgentInfo } from '../../core/agent/info'
import { canChoose } from '../../core/agent/status'
import { nextMode } from '../commands/actions'
import { inSelectedAgent } from '../common/focus'
import { onKeys } from '../common/keys'
import { editMessage } from '../outbox/actions'
import { noteTyping } from '../state/between-keys'
import { draftOf, imagesOf, returnToDraft, setDraft, setImages, useDraft } from '../state/drafts'
import { ask, tell } from '../state/host'
import { changeView } from '../state/ui'
import { Attachments } from './Attachments'
import { attachImages, imagesRead, isImage } from './images'
import { useCompleting } from './useCompleting'
import { useHistory } from './useHistory'

const PAGE_SHARE = 0.85

function scrollLog(pages: number): void {
  const log = inSelectedAgent('.log')
  log?.scrollBy({ top: pages * log.clientHeight * PAGE_SHARE })
}

/** The line that a draft would run. `![` begins an image in Markdown. */
const commandIn = ({ kind }: AgentInfo, draft: string) =>
  kind === 'terminal' ? undefined : /^!(?!\[)(.*)/s.exec(draft)?.[1]?.trim()

async function run(agentId: string, command: string): Promise<void> {
  const text = draftOf(agentId)
  setDraft(agentId, '')
  changeView(agentId, { anchor: 'end' })
  if (!(await tell({ type: 'run-typed', agentId, command }))) returnToDraft(agentId, [{ text }])
}

async function send(info: AgentInfo): Promise<void> {
  const { id: agentId } = info
  await imagesRead()
  const text = draftOf(agentId)
  const command = commandIn(info, text)
  if (command !== undefined) return command ? run(agentId, command) : undefined
  // These commands never reach the model, so the images wait for the next message.
  const images = /^\/(model|clear|compact)\b/.test(text) ? [] : imagesOf(agentId)
  if (text.trim() === '' && images.length === 0) return
  setDraft(agentId, '')
  setImages(agentId, imagesOf(agentId).slice(images.length))
  changeView(agentId, { anchor: 'end', fresh: undefined })
  if (!(await tell({ type: 'send', agentId, text, images }))) returnToDraft(agentId, [{ text, images }])
}

export function Prompt({ info }: { info: AgentInfo }) {
  const { id: agentId, status } = info
  const draft = useDraft(agentId)
  const input = useRef<HTMLTextAreaElement>(null)
  const findPaths = useCallback((typed: string) => ask({ type: 'complete-path', agentId, typed }), [agentId])
  const completing = useCompleting(
    { input, text: draft, setText: (text) => setDraft(agentId, text) },
    { findPaths, commands: info.facts.commands },
  )
  const runs = commandIn(info, draft) !== undefined

  const lastWaiting = outboxOf(info).findLast(({ state }) => state !== 'sending')

  const recall = useHistory(draft, (text) => {
    completing.close()
    setDraft(agentId, text)
  })

  useEffect(() => {
    const element = input.current
    element?.setSelectionRange(element.value.length, element.value.length)
    // The tab row, the overlay or a request may have the focus already, and for a reason.
    if (document.activeElement === document.body && element?.closest('.agent[data-selected]')) element.focus()
  }, [])

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    if (event.shiftKey) return onKeys(event, { Tab: () => canChoose(info) && (event.repeat || nextMode(info)) })
    completing.onKeyDown(event)
    onKeys(event, {
      Enter: () => void send(info),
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
      <div className="prompt" data-runs={runs || undefined}>
        <textarea
          ref={input}
          data-prompt
          aria-label="Message"
          placeholder={status === 'working' ? 'Message the agent as it works' : 'Message the agent'}
          rows={1}
          {...completing.attributes}
          onKeyDown={onKeyDown}
          onInput={noteTyping}
          onPaste={onPaste}
        />
        {runs && <span className="chip">Enter runs this{info.machine && ` on ${info.machine}`}</span>}
        {completing.list}
      </div>
    </>
  )
}
