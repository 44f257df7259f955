import { tell } from './host'
import { useUi } from './ui'
import { useAgent, useWorkspace } from './workspace'

export function draftOf(agentId: string): string {
  return useUi.getState().drafts[agentId] ?? useWorkspace.getState().agents[agentId]?.draft ?? ''
}

export function useDraft(agentId: string): string {
  const kept = useAgent(agentId, ({ draft }) => draft)
  return useUi(({ drafts }) => drafts[agentId]) ?? kept ?? ''
}

export function setDraft(agentId: string, text: string): void {
  useUi.setState(({ drafts }) => ({ drafts: { ...drafts, [agentId]: text } }))
  void tell({ type: 'save-draft', agentId, text })
}
