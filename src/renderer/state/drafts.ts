import type { Image } from '../../core/claude/input'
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

const NO_IMAGES: Image[] = []
export const imagesOf = (agentId: string) => useUi.getState().images[agentId] ?? NO_IMAGES
export const useImages = (agentId: string) => useUi(({ images }) => images[agentId] ?? NO_IMAGES)

export function setImages(agentId: string, attached: Image[]): void {
  useUi.setState(({ images }) => ({ images: { ...images, [agentId]: attached } }))
}
