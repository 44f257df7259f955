// The ways into the ending of a run, or of a worktree agent.
import { create } from 'zustand'

export interface Finishing {
  agentId: string
  /** Set where the person asked to close the tab, which is done once the work is finished. */
  closing?: { close: () => void; losses: string[] }
}

export const useFinishing = create<{ finishing?: Finishing }>(() => ({}))

export const openFinish = (agentId: string, closing?: Finishing['closing']) =>
  useFinishing.setState({ finishing: { agentId, closing } })

export const closeFinish = () => useFinishing.setState({ finishing: undefined })
