import './prompt.css'
import { useEffect, useRef, useState, type KeyboardEvent } from 'react'
import type { AgentInfo } from '../../core/api'
import type { SlashCommand } from '../../core/conversation/facts'
import { onKeys } from '../common/keys'
import { draftOf, setDraft, useDraft } from '../state/drafts'
import { tell } from '../state/host'
import { changeView } from '../state/ui'
import { completionId, Completions, completionsFor } from './Completions'
import { useHistory } from './useHistory'

const PAGE_SHARE = 0.85

function scrollLog(pages: number): void {
  const log = document.getElementById('log')
  log?.scrollBy({ top: pages * log.clientHeight * PAGE_SHARE })
}

async function send(agentId: string, text: string): Promise<void> {
  if (text.trim() === '') return
  setDraft(agentId, '')
  changeView(agentId, { anchor: 'end' })
  if (!(await tell({ type: 'send', agentId, text }))) setDraft(agentId, text + draftOf(agentId))
}

export function Prompt({ info: { id: agentId, commands, status } }: { info: AgentInfo }) {
  const draft = useDraft(agentId)
  const input = useRef<HTMLTextAreaElement>(null)
  /** The highlighted completion. Undefined while the list is closed. */
  const [activeIndex, setActiveIndex] = useState<number>()
  const completions = activeIndex === undefined ? [] : completionsFor(draft, commands)
  const active = completions[activeIndex ?? 0]

  const show = (text: string) => {
    setActiveIndex(undefined)
    setDraft(agentId, text)
  }
  const recall = useHistory(draft, show)
  const complete = ({ name }: SlashCommand) => show(`/${name} `)

  useEffect(() => {
    const element = input.current
    element?.setSelectionRange(element.value.length, element.value.length)
    // The tab row, the overlay or a request may have the focus already, and for a reason.
    if (document.activeElement === document.body) element?.focus()
  }, [])

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    if (event.shiftKey) return
    if (active) {
      const move = (step: number) =>
        setActiveIndex((completions.indexOf(active) + step + completions.length) % completions.length)
      onKeys(event, {
        ArrowDown: () => move(1),
        ArrowUp: () => move(-1),
        Tab: () => complete(active),
        Enter: () => draft !== `/${active.name}` && complete(active),
        Escape: () => setActiveIndex(undefined),
      })
    }
    onKeys(event, {
      Enter: () => void send(agentId, draft),
      ArrowUp: () => !draft.slice(0, event.currentTarget.selectionStart).includes('\n') && recall(1),
      ArrowDown: () => !draft.slice(event.currentTarget.selectionEnd).includes('\n') && recall(-1),
      PageUp: () => scrollLog(-1),
      PageDown: () => scrollLog(1),
    })
  }

  return (
    <div className="prompt">
      {active && <Completions commands={completions} activeIndex={activeIndex ?? 0} onPick={complete} />}
      <textarea
        ref={input}
        id="prompt"
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={active && 'completions'}
        aria-activedescendant={active && completionId(activeIndex ?? 0)}
        placeholder={status === 'working' ? 'Message the agent as it works' : 'Message the agent'}
        rows={1}
        value={draft}
        onChange={({ target }) => {
          setActiveIndex(0)
          setDraft(agentId, target.value)
        }}
        onBlur={() => setActiveIndex(undefined)}
        onKeyDown={onKeyDown}
      />
    </div>
  )
}
