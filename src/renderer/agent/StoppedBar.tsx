import type { AgentInfo } from '../../core/api'
import { focusPrompt } from '../commands/actions'
import { StateIcon } from '../common/StateIcon'
import { tell } from '../state/host'

export function StoppedBar({ info: { id, status, problem } }: { info: AgentInfo }) {
  const neverStarted = problem?.kind === 'missing-program' || problem?.kind === 'bad-folder'
  const resume = () => {
    void tell({ type: 'resume', agentId: id })
    focusPrompt()
  }
  return (
    <div className="stopped-bar">
      <StateIcon state={status} />
      <span className="spacer">
        {neverStarted ? 'The agent could not start.' : 'The agent is not running. Sending a message also resumes it.'}
      </span>
      <button className="button primary" onClick={resume}>
        {neverStarted ? 'Try again' : 'Resume'}
      </button>
    </div>
  )
}
