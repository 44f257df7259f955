import type { Image, Outgoing } from '../../core/conversation/input'
import { tell } from './host'
import { useUi } from './ui'
import { useAgent, useHostState } from './host-state'

export function draftOf(agentId: string): string {
  return useUi.getState().drafts[agentId] ?? useHostState.getState().agents[agentId]?.draft ?? ''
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

export function imagesOf(agentId: string): Image[] {
  return useUi.getState().images[agentId] ?? useHostState.getState().agents[agentId]?.draftImages ?? NO_IMAGES
}

export function useImages(agentId: string): Image[] {
  const kept = useAgent(agentId, ({ draftImages }) => draftImages)
  return useUi(({ images }) => images[agentId]) ?? kept ?? NO_IMAGES
}

export function setImages(agentId: string, attached: Image[]): void {
  useUi.setState(({ images }) => ({ images: { ...images, [agentId]: attached } }))
  void tell({ type: 'save-draft', agentId, images: attached })
}

/** Puts messages back in the prompt, before whatever has been typed since. */
export function returnToDraft(agentId: string, messages: Outgoing[]): void {
  if (messages.length === 0) return
  setDraft(agentId, [...messages.map(({ text }) => text), draftOf(agentId)].filter(Boolean).join('\n'))
  setImages(agentId, [...messages.flatMap(({ images = [] }) => images), ...imagesOf(agentId)])
}
