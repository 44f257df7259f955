import { useUi, type Question } from '../state/ui'
import { Dialog } from './Dialog'
import { Literal } from './Literal'

const dismiss = () => useUi.setState({ question: undefined })

export function Confirmation() {
  const question = useUi((ui) => ui.question)
  if (!question) return null
  const buttonFor = (choice: Pick<Question, 'action' | 'confirm'>, className: string) => (
    <button
      className={className}
      onClick={({ detail }) => {
        // The second half of the double click that raised the question is no answer to it.
        if (detail > 1) return
        dismiss()
        choice.confirm()
      }}
    >
      {choice.action}
    </button>
  )
  // Cancel comes first and so has the focus: the question may arrive in the middle of typing.
  return (
    <Dialog role="alertdialog" title={question.title} onClose={dismiss}>
      <p className="muted">{question.body}</p>
      {question.items && (
        <ul className="dialog-items selectable">
          {question.items.map((item) => (
            <li key={item}>
              <Literal text={item} by="phrase" />
            </li>
          ))}
        </ul>
      )}
      <div className="dialog-actions">
        <button className="button" onClick={dismiss}>
          Cancel
        </button>
        {question.otherwise && buttonFor(question.otherwise, 'button')}
        {buttonFor(question, 'button primary')}
      </div>
    </Dialog>
  )
}
