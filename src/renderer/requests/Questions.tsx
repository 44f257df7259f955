import type { Answer, Question } from '../../core/conversation/requests'
import { toggled } from '../common/toggled'
import { useReply } from '../state/ui'
import { Choices, type Choice } from './Choices'

interface Props {
  requestId: string
  questions: Question[]
  onAnswer: (answer: Answer) => void
  /** The next question has replaced this one's choices. */
  onNext: () => void
}

/** Asks an agent's questions one after another. */
export function Questions({ requestId, questions, onAnswer, onNext }: Props) {
  const [{ answers, checked }, changeReply] = useReply(requestId)
  const current = questions[answers.length]
  if (!current) return null

  const finish = (answer: string[]) => {
    if (answer.length === 0) return
    if (answers.length === questions.length - 1) return onAnswer({ type: 'answers', answers: [...answers, answer] })
    changeReply({ answers: [...answers, answer], checked: [], ownWords: '' })
    onNext()
  }
  const toggle = (label: string) => changeReply({ checked: toggled(checked, label) })

  const choices = current.options.map(({ label, description }): Choice => {
    if (!current.multiSelect) return { label, description, choose: () => finish([label]) }
    return { label, description, isChecked: checked.includes(label), choose: () => toggle(label) }
  })
  if (current.multiSelect) choices.push({ label: 'Send the ticked answers', choose: () => finish(checked) })
  choices.push({ label: 'Decline to answer', choose: () => onAnswer({ type: 'deny', reason: '' }) })

  return (
    <>
      <p className="request-body selectable">
        {current.header && <span className="chip">{current.header}</span>} {current.question}{' '}
        {questions.length > 1 && (
          <span className="muted">
            ({answers.length + 1} of {questions.length})
          </span>
        )}
      </p>
      <Choices
        key={answers.length}
        requestId={requestId}
        choices={choices}
        ownWords={{
          label: 'Type your own answer',
          submit: (text) => finish([...checked, text.trim()].filter(Boolean)),
        }}
      />
    </>
  )
}
