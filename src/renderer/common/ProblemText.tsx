import './problem.css'
import type { Problem } from '../../core/log/problems'
import { withMarks } from '../../core/invisibles'
import { resetSentence } from './reset-time'
import { Quoted, WithCode } from './WithCode'

export function ProblemText({ problem: { cause, detail, nextStep, resetsAt } }: { problem: Problem }) {
  return (
    <div className="problem selectable">
      <strong>
        <WithCode text={cause} draw={withMarks} />
        {resetSentence(resetsAt)}
      </strong>
      {detail && (
        <pre className="muted">
          <Quoted text={detail} />
        </pre>
      )}
      <p>{nextStep}</p>
    </div>
  )
}
