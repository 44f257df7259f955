import { SerializeAddon } from '@xterm/addon-serialize'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { Terminal } from '@xterm/headless'
import type { ScreenOutput } from '../../core/protocol/messages'
import { SCROLLBACK_LINES } from '../../core/limits'

/** Past this many characters that are not drawn yet, the program is made to wait until the low mark is reached. */
const HIGH_WATER = 256 * 1024
const LOW_WATER = 32 * 1024
/** A viewer that falls this far behind another is sent no more. Once it has caught up, it gets the whole screen afresh. */
const MAX_BEHIND = 4 * HIGH_WATER

/** A viewer that holds the program up for this long, as over a dead link, is left behind in the same way. */
const STALL_MS = 3_000

/** What the serializer leaves out: the cursor's visibility, and how the mouse is reported. */
const UNSERIALIZED_MODES = [25, 1006, 1016]

export interface Pty {
  write(data: string): void
  resize(columns: number, rows: number): void
  pause(): void
  resume(): void
}

/** A client's terminal. */
export type Viewer = (output: ScreenOutput) => void

/** A terminal's screen, kept in the host so that a new client can be shown it. Output passes at the fastest viewer's pace. */
export class Screen {
  pty?: Pty
  readonly #terminal = new Terminal({ cols: 120, rows: 32, scrollback: SCROLLBACK_LINES, allowProposedApi: true })
  readonly #serializer = new SerializeAddon()
  readonly #modes = new Map<number, string>()
  /** How much each viewer has yet to draw. `hasGap`: it has been left out of some output. */
  readonly #viewers = new Map<Viewer, { undrawn: number; hasGap: boolean }>()
  #unparsed = 0
  #stall?: NodeJS.Timeout
  /** Whether the person has typed something since their last Enter. Only the program holds that text. */
  hasTypedText = false

  constructor() {
    this.#terminal.loadAddon(this.#serializer)
    this.#terminal.loadAddon(new Unicode11Addon())
    this.#terminal.unicode.activeVersion = '11'
    this.#noteModes()
    // Programs ask their terminal questions, which a viewer answers if there is one.
    this.#terminal.onData(
      (answer) => [...this.#viewers.values()].some(({ hasGap }) => !hasGap) || this.pty?.write(answer),
    )
  }

  get size(): { cols: number; rows: number } {
    return { cols: this.#terminal.cols, rows: this.#terminal.rows }
  }

  /** What a terminal sends by itself, and a key that moves, begins with an escape. So does a paste. */
  type(data: string): void {
    if (!data.startsWith('\x1b') || data.startsWith('\x1b[200~'))
      this.hasTypedText = !['\r', '\x03', '\x15'].includes(data.slice(-1))
    this.pty?.write(data)
  }

  print(data: string): void {
    this.#unparsed += data.length
    this.#terminal.write(data, () => {
      this.#unparsed -= data.length
      for (const [show, view] of this.#viewers) {
        view.hasGap ||= view.undrawn > MAX_BEHIND
        if (view.hasGap) continue
        view.undrawn += data.length
        show({ type: 'data', data })
      }
      this.#pace()
    })
    this.#pace()
  }

  /** Sends the viewer all that is on the screen, and from then on all output. */
  attach(show: Viewer): void {
    const view = { undrawn: 0, hasGap: true }
    this.#viewers.set(show, view)
    this.#terminal.write('', () => {
      if (this.#viewers.get(show) !== view) return
      const { cols: columns, rows } = this.size
      view.hasGap = false
      show({ type: 'screen', data: this.#serializer.serialize() + [...this.#modes.values()].join(''), columns, rows })
      this.#pace()
    })
  }

  detach(viewer: Viewer): void {
    this.#viewers.delete(viewer)
    this.#pace()
  }

  acknowledge(viewer: Viewer, length: number): void {
    const view = this.#viewers.get(viewer)
    if (!view || view.undrawn === 0) return
    view.undrawn = Math.max(0, view.undrawn - length)
    this.#stall?.refresh()
    if (view.hasGap && view.undrawn === 0) this.attach(viewer)
    this.#pace()
  }

  resize(columns: number, rows: number): void {
    this.#terminal.resize(columns, rows)
    this.pty?.resize(columns, rows)
  }

  /** The last lines with anything on them, once all output so far is on the screen. */
  async lastLines(count: number): Promise<string> {
    await new Promise<void>((resolve) => this.#terminal.write('', resolve))
    const buffer = this.#terminal.buffer.active
    const lines = Array.from({ length: this.#terminal.rows }, (_, row) => buffer.getLine(buffer.baseY + row))
    const texts = lines.map((line) => line?.translateToString(true) ?? '')
    return texts
      .filter((text) => text.trim() !== '')
      .slice(-count)
      .join('\n')
  }

  /** Each handler returns false, so that the terminal still does its own handling. */
  #noteModes(): void {
    const { parser } = this.#terminal
    for (const final of ['h', 'l']) {
      parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        for (const mode of UNSERIALIZED_MODES) if (modes.includes(mode)) this.#modes.set(mode, `\x1b[?${mode}${final}`)
        return false
      })
    }
    parser.registerEscHandler({ final: 'c' }, () => {
      this.#modes.clear()
      return false
    })
  }

  #pace(): void {
    const undrawn = [...this.#viewers.values()].flatMap((view) => (view.hasGap ? [] : view.undrawn))
    const backlog = this.#unparsed + (undrawn.length > 0 ? Math.min(...undrawn) : 0)
    if (backlog > HIGH_WATER) {
      this.pty?.pause()
      this.#stall ??= setTimeout(() => this.#leaveStalledBehind(), STALL_MS).unref()
    } else if (backlog < LOW_WATER) {
      this.pty?.resume()
      clearTimeout(this.#stall)
      this.#stall = undefined
    }
  }

  #leaveStalledBehind(): void {
    for (const view of this.#viewers.values()) view.hasGap ||= view.undrawn > 0
    this.#pace()
  }
}
