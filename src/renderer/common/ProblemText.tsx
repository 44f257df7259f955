import './problem.css'
import type { Problem } from '../../core/log/problems'
import { withMarks } from '../../core/invisibles'
import { Literal } from './Literal'
import { resetSentence } from './reset-time'

export function ProblemText({ problem: { cause, detail, nextStep, resetsAt } }: { problem: Problem }) {
  return (
    <div className="problem selectable">
      <strong>
        {withMarks(cause)}
        {resetSentence(resetsAt)}
      </strong>
      {detail && (
        <pre className="muted">
          <Literal text={detail} by="phrase" />
        </pre>
      )}
      <p>{nextStep}</p>
    </div>
  )
}
