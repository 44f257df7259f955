import type { Image } from '../../core/conversation/input'
import { IMAGE_TYPES, MAX_IMAGE_CHARACTERS, MAX_IMAGES } from '../../core/limits'
import { imagesOf, setImages } from '../state/drafts'
import { showError } from '../state/host'

/** The API refuses larger images once a conversation holds many, and then every later message fails too. */
const MAX_SIDE_PX = 2_000

export const isImage = ({ type }: File) => type.startsWith('image/')

/** Always redraws the image: a file's name may lie about its format, and the API refuses that. */
export async function readImage(file: File): Promise<Image> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} cannot be read as an image. Use PNG, JPEG, GIF or WebP.`)
  })
  const scale = Math.min(1, MAX_SIDE_PX / Math.max(bitmap.width, bitmap.height))
  const canvas = document.createElement('canvas')
  canvas.width = Math.max(1, Math.round(bitmap.width * scale))
  canvas.height = Math.max(1, Math.round(bitmap.height * scale))
  const pen = canvas.getContext('2d')
  if (pen) pen.imageSmoothingQuality = 'high'
  pen?.drawImage(bitmap, 0, 0, canvas.width, canvas.height)
  bitmap.close()
  // Text stays sharp as PNG. A photograph is far smaller as JPEG.
  for (const mediaType of IMAGE_TYPES.slice(file.type === 'image/jpeg' ? 1 : 0)) {
    const base64 = canvas.toDataURL(mediaType).split(',')[1] ?? ''
    if (base64.length <= MAX_IMAGE_CHARACTERS) return { mediaType, base64 }
  }
  throw new Error(`${file.name} is too large to send.`)
}

let reading: Promise<unknown> = Promise.resolve()

/** Resolves once all that has been pasted or dropped so far is attached. */
export const imagesRead = () => reading

export function attachImages(agentId: string, files: File[]): void {
  for (const file of files) {
    const attach = async () => {
      if (imagesOf(agentId).length >= MAX_IMAGES) throw new Error(`A message takes at most ${MAX_IMAGES} images.`)
      const image = await readImage(file)
      setImages(agentId, [...imagesOf(agentId), image])
    }
    reading = reading.then(attach).catch(showError)
  }
}
