import { createContext, use } from 'react'

/** The agent that a part of the page is about. With two side by side, that need not be the selected one. */
export const AgentId = createContext('')

export const useAgentId = () => use(AgentId)
