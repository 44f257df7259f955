import iconUrl from '../../../resources/icon.png'

const SIZE = 128
const MAX_SHOWN = 9

/** On Windows the count is laid over the icon by the system. On Linux it has to be part of the icon. */
async function draw(count: number, isOnIcon: boolean): Promise<string | undefined> {
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE, height: SIZE })
  // Keeps the canvas in memory, since reading it back from the GPU would stall the page.
  const pen = canvas.getContext('2d', { willReadFrequently: true })
  if (!pen) return undefined
  if (isOnIcon) {
    const icon = Object.assign(new Image(), { src: iconUrl })
    await icon.decode()
    pen.drawImage(icon, 0, 0, SIZE, SIZE)
  }
  const radius = isOnIcon ? SIZE * 0.3 : SIZE / 2
  pen.fillStyle = '#d92d20'
  pen.arc(SIZE - radius, radius, radius, 0, 2 * Math.PI)
  pen.fill()
  Object.assign(pen, { fillStyle: '#fff', font: `bold ${radius * 1.3}px sans-serif`, textAlign: 'center' })
  pen.fillText(count > MAX_SHOWN ? `${MAX_SHOWN}+` : `${count}`, SIZE - radius, radius * 1.45)
  return canvas.toDataURL()
}

let latest = 0

export async function showBadge(count: number): Promise<void> {
  latest = count
  const { platform } = window.taskdeck
  const picture = count > 0 && platform !== 'darwin' ? await draw(count, platform === 'linux') : undefined
  if (count === latest) window.taskdeck.showBadge({ count, picture })
}
