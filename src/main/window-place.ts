import { join } from 'node:path'
import { screen, type BrowserWindow, type Rectangle } from 'electron'
import { z } from 'zod'
import { VersionedFile, type Troubles } from '../client/data-folder'

const FIRST_SIZE = { width: 1200, height: 800 }
/** A drag reports every pixel. */
const SAVE_DELAY_MS = 300

const schema = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }),
  isMaximized: z.boolean(),
})
type Place = z.infer<typeof schema>

/** Fits the bounds to a display, since the one that the window was on may have gone, or shrunk. */
function onScreen(bounds: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(bounds).workArea
  const [width, height] = [Math.min(bounds.width, area.width), Math.min(bounds.height, area.height)]
  const x = Math.max(area.x, Math.min(bounds.x, area.x + area.width - width))
  const y = Math.max(area.y, Math.min(bounds.y, area.y + area.height - height))
  return { x, y, width, height }
}

/** The window's size and place, from one run to the next. */
export class WindowPlace {
  readonly #file: VersionedFile<Place>
  readonly #stored?: Place

  constructor(dataFolder: string, troubles: Troubles) {
    this.#file = new VersionedFile(join(dataFolder, 'window.json'), { version: 1, schema }, troubles)
    this.#stored = this.#file.read()
  }

  get bounds(): Partial<Rectangle> {
    return this.#stored ? onScreen(this.#stored.bounds) : FIRST_SIZE
  }

  /** Saves the window's place as it changes. Returns a function that saves for the last time. */
  follow(window: BrowserWindow): () => Promise<void> {
    if (this.#stored?.isMaximized) window.maximize()
    let timer: NodeJS.Timeout | undefined
    const save = () => {
      clearTimeout(timer)
      if (!window.isDestroyed())
        this.#file.write({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() })
      return this.#file.settled()
    }
    const saveSoon = () => {
      clearTimeout(timer)
      timer = setTimeout(() => void save(), SAVE_DELAY_MS)
    }
    window.on('resize', saveSoon).on('move', saveSoon).on('maximize', saveSoon).on('unmaximize', saveSoon)
    return save
  }
}
