import './problem.css'
import type { Problem } from '../../core/conversation/problems'

const resetTime = new Intl.DateTimeFormat(undefined, { weekday: 'long', hour: 'numeric', minute: '2-digit' })

export function ProblemText({ problem: { cause, detail, nextStep, resetsAt } }: { problem: Problem }) {
  return (
    <div className="problem selectable">
      <strong>
        {cause}
        {resetsAt !== undefined && ` It resets on ${resetTime.format(resetsAt)}.`}
      </strong>
      {detail && <pre className="muted">{detail}</pre>}
      <p>{nextStep}</p>
    </div>
  )
}
