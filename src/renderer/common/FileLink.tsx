import type { ReactNode } from 'react'
import { withMarks } from '../../core/invisibles'
import { useAgentId } from '../agent/agent-id'
import { showError } from '../state/host'
import { useHostState } from '../state/host-state'

interface Props {
  /** A relative one starts where the agent works. */
  path: string
  line?: number
  children: ReactNode
}

/** Opens a file of the agent in the user's editor. */
export function FileLink({ path, line, children }: Props) {
  const agentId = useAgentId()
  const open = () => {
    const info = useHostState.getState().agents[agentId]?.info
    if (!info) return
    const place = { machine: info.machine, root: info.facts.workFolder ?? info.folder, path, line }
    void window.taskdeck.openInEditor(place).then((why) => why && showError(why))
  }
  return (
    <button
      className="file-link"
      title={`Open ${withMarks(path)} in your editor`}
      onClick={({ detail }) => detail < 2 && open()}
    >
      {children}
    </button>
  )
}
