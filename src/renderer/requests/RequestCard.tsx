import './requests.css'
import { useEffect, useLayoutEffect, useRef, useState } from 'react'
import type { AgentRequest, Answer } from '../../core/conversation/requests'
import { focusPrompt } from '../common/focus'
import { keyLabel } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { onKeys } from '../common/keys'
import { Markdown } from '../common/Markdown'
import { StateIcon } from '../common/StateIcon'
import { ToolInput } from '../common/ToolInput'
import { tell } from '../state/host'
import { useUi } from '../state/ui'
import { Choices } from './Choices'
import { Questions } from './Questions'

const WORDING = {
  permission: { allow: 'Allow once', grant: 'Allow, and', deny: 'Deny', explain: 'Deny with a reason' },
  plan: { allow: 'Approve the plan', grant: 'Approve, and', deny: 'Keep planning', explain: 'Say what to change' },
}

function headingOf(request: AgentRequest): string {
  const asker = request.asker ?? 'The agent'
  if (request.kind === 'permission') return `${asker} wants to use ${request.tool}`
  return request.kind === 'plan' ? `${asker} has a plan` : `${asker} has a question`
}

interface ApprovalProps {
  request: Exclude<AgentRequest, { kind: 'question' }>
  onAnswer: (answer: Answer) => void
}

function Approval({ request, onAnswer }: ApprovalProps) {
  const words = WORDING[request.kind]
  const deny = (reason: string) => onAnswer({ type: 'deny', reason })
  const choices = [
    { label: words.allow, choose: () => onAnswer({ type: 'allow' }) },
    ...request.grants.map(({ reach }, grant) => ({
      label: `${words.grant} ${reach}`,
      choose: () => onAnswer({ type: 'allow', grant }),
    })),
    { label: words.deny, choose: () => deny('') },
  ]
  return (
    <>
      <div className="request-body selectable" tabIndex={0}>
        {request.kind === 'plan' ? (
          <Markdown text={request.plan} />
        ) : (
          <ToolInput input={request.input} diff={request.diff} />
        )}
        {request.kind === 'permission' && request.reason && <p className="muted">{request.reason}</p>}
      </div>
      <Choices requestId={request.id} choices={choices} ownWords={{ label: words.explain, submit: deny }} />
    </>
  )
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
  const [step, setStep] = useState(0)

  useEffect(() => {
    if (isWanted) useUi.setState({ answeringId: undefined })
    if (isWanted || step > 0) card.current?.querySelector<HTMLElement>('.choices button')?.focus()
  }, [isWanted, step])

  useLayoutEffect(() => {
    const element = card.current
    return () => {
      if (element?.contains(document.activeElement)) queueMicrotask(focusPrompt)
    }
  }, [])

  const onAnswer = (answer: Answer) => void tell({ type: 'answer', agentId, requestId: request.id, answer })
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
      onKeyDown={(event) =>
        onKeys(event, { Escape: focusPrompt, PageUp: () => scrollBody(-1), PageDown: () => scrollBody(1) })
      }
    >
      <header>
        <StateIcon state="needs-you" />
        <h2 className="truncate">{headingOf(request)}</h2>
        {others > 0 && <span className="chip">{others} more waiting</span>}
        <span className="spacer" />
        <span className="request-hint outside">
          <kbd>{keyLabel(COMMANDS.needsYou)}</kbd> answer
        </span>
        <span className="request-hint inside">
          <kbd>Esc</kbd> back to the prompt
        </span>
      </header>
      {request.kind === 'question' ? (
        <Questions
          requestId={request.id}
          questions={request.questions}
          onAnswer={onAnswer}
          onNext={() => setStep(step + 1)}
        />
      ) : (
        <Approval request={request} onAnswer={onAnswer} />
      )}
    </section>
  )
}
