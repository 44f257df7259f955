import { Literal } from '../common/Literal'
import { Markdown } from '../common/Markdown'
import { ToolInput } from '../common/ToolInput'
import { Quoted } from '../common/WithCode'
import { Choices, type Choice } from './Choices'
import type { RequestProps } from './request-props'
import { RequestBody } from './RequestBody'

const WORDING = {
  permission: { allow: 'Allow once', deny: 'Deny', explain: 'Deny with a reason' },
  plan: { allow: 'Approve the plan', deny: 'Keep planning', explain: 'Say what to change' },
}

export function Approval({ request, isReady, onAnswer }: RequestProps<'permission' | 'plan'>) {
  const words = WORDING[request.kind]
  const needsAiming = request.defaultsToNo
  const deny = (reason: string) => onAnswer({ type: 'deny', reason })
  const choices: Choice[] = [
    { label: words.allow, needsAiming, choose: () => onAnswer({ type: 'allow' }) },
    ...request.grants.map(({ label, reach }, grant) => ({
      label: request.kind === 'plan' ? `Approve, and ${label.toLowerCase()}` : label,
      description: <Literal text={reach} />,
      needsAiming,
      choose: () => onAnswer({ type: 'allow', grant }),
    })),
    { label: words.deny, choose: () => deny('') },
  ]
  return (
    <>
      <RequestBody>
        {request.kind === 'plan' ? (
          <Markdown text={request.plan} />
        ) : (
          <ToolInput input={request.input} diff={request.diff} />
        )}
        {request.kind === 'permission' && request.reason && (
          <p className="muted">
            <Quoted text={request.reason} />
          </p>
        )}
      </RequestBody>
      <Choices
        requestId={request.id}
        isReady={isReady}
        choices={choices}
        ownWords={{ label: words.explain, submit: deny }}
      />
    </>
  )
}
