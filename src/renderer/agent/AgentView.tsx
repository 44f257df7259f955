import './agent.css'
import { Log } from '../log/Log'
import { Prompt } from '../prompt/Prompt'
import { RequestCard } from '../requests/RequestCard'
import { useView } from '../state/ui'
import { useAgent } from '../state/workspace'
import { Strip } from '../tasks/Strip'
import { TaskOverlay } from '../tasks/TaskOverlay'
import { Announcer } from './Announcer'
import { Footer } from './Footer'
import { StoppedBar } from './StoppedBar'

export function AgentView({ agentId }: { agentId: string }) {
  const info = useAgent(agentId, (agent) => agent.info)
  const lists = useAgent(agentId, (agent) => agent.lists)
  const showsTasks = useView(agentId, (view) => view.showsTasks)
  if (!info || !lists) return null
  const [request] = info.requests

  return (
    <section className="agent" role="tabpanel" aria-labelledby={`tab-${agentId}`}>
      {info.isDemo && (
        <p className="demo-label">
          <strong>Demo</strong> A replay with made-up content. No model runs, and no file changes.
        </p>
      )}
      <div className="terminal">
        <Log info={info} lists={lists} />
        {request && (
          <RequestCard key={request.id} agentId={agentId} request={request} others={info.requests.length - 1} />
        )}
        {!info.isConnected && <StoppedBar info={info} />}
        {showsTasks && <TaskOverlay info={info} lists={lists} />}
      </div>
      <Strip info={info} lists={lists} />
      <Prompt info={info} />
      <Footer info={info} />
      <Announcer info={info} lists={lists} />
    </section>
  )
}
