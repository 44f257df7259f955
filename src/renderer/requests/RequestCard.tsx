import './requests.css'
import { useEffect, useLayoutEffect, useRef } from 'react'
import type { AgentRequest, Answer } from '../../core/requests/requests'
import { isolated, withMarks } from '../../core/invisibles'
import { labelOfTool } from '../../core/log/tool-summary'
import { keyLabel } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { focusPrompt } from '../common/focus'
import { onKeys } from '../common/keys'
import { StateIcon } from '../common/StateIcon'
import { tell } from '../state/host'
import { useReply, useUi } from '../state/ui'
import { Approval } from './Approval'
import { focusNextRequest } from './follow-on'
import { FormRequest } from './FormRequest'
import { LinkRequest } from './LinkRequest'
import { Questions } from './Questions'
import type { RequestProps } from './request-props'
import { TrustQuestion } from './TrustQuestion'
import { useDeliberatePress } from './useDeliberatePress'

const PREDICATES = {
  plan: 'has a plan',
  question: 'has a question',
  form: 'asks for details',
  link: 'wants you to open a link',
}

function headingOf(request: AgentRequest, nameOf = (tool: string) => tool): string {
  if (request.kind === 'trust') return 'Trust this folder?'
  const asker = isolated(request.asker ?? 'The agent')
  if (request.kind !== 'permission') return `${asker} ${PREDICATES[request.kind]}`
  return `${asker} wants to use ${withMarks(nameOf(request.tool))}`
}

function Content({ request, ...props }: RequestProps<AgentRequest['kind']>) {
  switch (request.kind) {
    case 'trust':
      return <TrustQuestion request={request} {...props} />
    case 'question':
      return <Questions request={request} {...props} />
    case 'form':
      return <FormRequest request={request} {...props} />
    case 'link':
      return <LinkRequest request={request} {...props} />
    default:
      return <Approval request={request} {...props} />
  }
}

interface Props {
  agentId: string
  request: AgentRequest
  /** How many more are waiting behind it. */
  others: number
}

/** Takes the focus only when the person sends it here, so that no key meant for a draft can answer. */
export function RequestCard({ agentId, request, others }: Props) {
  const card = useRef<HTMLElement>(null)
  const isWanted = useUi((ui) => ui.answeringId === agentId)
  const [{ answers }] = useReply(request.id)
  // Each of several questions is new to the person, so the guard against early presses starts again.
  const step = answers.length
  const { isReady, guards } = useDeliberatePress(step)
  const focusedStep = useRef(step)
  const isAnswered = useRef(false)

  useEffect(() => {
    if (isAnswered.current) return
    if (isWanted) useUi.setState({ answeringId: undefined })
    if (isWanted || step !== focusedStep.current)
      card.current?.querySelector<HTMLElement>('[data-entry], form :is(input, select, button)')?.focus()
    focusedStep.current = step
  }, [isWanted, step])

  useLayoutEffect(() => {
    const element = card.current
    return () => {
      // The focus goes back to the prompt, unless the next request or a new terminal has taken it by then.
      if (element?.contains(document.activeElement))
        queueMicrotask(() => document.activeElement === document.body && focusPrompt())
    }
  }, [])

  const onAnswer = (answer: Answer) => {
    if (isAnswered.current) return
    isAnswered.current = true
    // Only a keyboard answer leads on to the next request. After a click, `:focus-visible` does not match.
    if (card.current?.querySelector(':focus-visible')) focusNextRequest(agentId)
    void tell({ type: 'answer', agentId, requestId: request.id, answer }).then(
      (isTaken) => (isAnswered.current = isTaken),
    )
  }
  const scrollBody = (pages: number) => {
    const body = card.current?.querySelector('.request-body')
    body?.scrollBy({ top: pages * body.clientHeight })
  }

  return (
    <section
      ref={card}
      className="request"
      aria-label={headingOf(request)}
      data-request
      {...guards}
      onKeyDown={(event) =>
        onKeys(event, { Escape: focusPrompt, PageUp: () => scrollBody(-1), PageDown: () => scrollBody(1) })
      }
    >
      <header>
        <StateIcon state="needs-you" />
        <h2 className="truncate" title={headingOf(request)}>
          {headingOf(request, labelOfTool)}
        </h2>
        {others > 0 && <span className="chip">{others} more waiting</span>}
        <span className="spacer" />
        <span className="request-hint outside">
          <kbd>{keyLabel(COMMANDS.needsYou)}</kbd> answer
        </span>
        <span className="request-hint inside">
          <kbd>Esc</kbd> back to the prompt
        </span>
      </header>
      <Content request={request} isReady={isReady} onAnswer={onAnswer} />
    </section>
  )
}
