import { isolated } from '../../core/invisibles'
import { toggled } from '../common/toggled'
import { useReply } from '../state/ui'
import { Choices, type Choice } from './Choices'
import { DECLINE, type RequestProps } from './request-props'

/** Asks an agent's questions one after another. */
export function Questions({ request: { id: requestId, questions }, isReady, onAnswer }: RequestProps<'question'>) {
  const [{ answers, checked }, changeReply] = useReply(requestId)
  const current = questions[answers.length]
  if (!current) return null

  const finish = (answer: string[]) => {
    if (answer.length === 0) return
    if (answers.length === questions.length - 1) return onAnswer({ type: 'answers', answers: [...answers, answer] })
    changeReply({ answers: [...answers, answer], checked: [], ownWords: '' })
  }
  const toggle = (label: string) => changeReply({ checked: toggled(checked, label) })

  const choices = current.options.map(({ label, description }): Choice => {
    const words = { label: isolated(label), description: description && isolated(description) }
    if (!current.multiSelect) return { ...words, choose: () => finish([label]) }
    return { ...words, isChecked: checked.includes(label), choose: () => toggle(label) }
  })
  if (current.multiSelect) choices.push({ label: 'Send the ticked answers', choose: () => finish(checked) })
  choices.push({ label: 'Decline to answer', choose: () => onAnswer(DECLINE) })

  return (
    <>
      <p className="request-body selectable">
        {current.header && <span className="chip">{isolated(current.header)}</span>} {isolated(current.question)}{' '}
        {questions.length > 1 && (
          <span className="muted">
            ({answers.length + 1} of {questions.length})
          </span>
        )}
      </p>
      <Choices
        key={answers.length}
        requestId={requestId}
        isReady={isReady}
        choices={choices}
        ownWords={{
          label: 'Type your own answer',
          submit: (text) => finish([...checked, text.trim()].filter(Boolean)),
        }}
      />
    </>
  )
}
