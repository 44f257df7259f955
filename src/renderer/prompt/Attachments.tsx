import { X } from 'lucide-react'
import { focusPrompt } from '../common/focus'
import { setImages, useImages } from '../state/drafts'

export function Attachments({ agentId }: { agentId: string }) {
  const images = useImages(agentId)
  if (images.length === 0) return null
  const remove = (index: number) => {
    setImages(agentId, images.toSpliced(index, 1))
    focusPrompt()
  }
  return (
    <div className="attachments" role="group" aria-label="Images to send">
      {images.map(({ mediaType, base64 }, index) => (
        <button key={index} aria-label={`Remove image ${index + 1}`} title="Remove" onClick={() => remove(index)}>
          <img src={`data:${mediaType};base64,${base64}`} alt="" />
          <X size={14} />
        </button>
      ))}
    </div>
  )
}
