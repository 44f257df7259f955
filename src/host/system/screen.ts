import { SerializeAddon } from '@xterm/addon-serialize'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { Terminal } from '@xterm/headless'
import type { TerminalOutput } from '../../core/protocol/requests'
import { SCROLLBACK_LINES } from '../../core/limits'

/** Past this many characters that are not drawn yet, the program is made to wait until the low mark is reached. */
const HIGH_WATER = 256 * 1024
const LOW_WATER = 32 * 1024

/** What the serializer leaves out: the cursor's visibility, and how the mouse is reported. */
const UNSERIALIZED_MODES = [25, 1006, 1016]

export interface Pty {
  write(data: string): void
  resize(columns: number, rows: number): void
  pause(): void
  resume(): void
}

/** A terminal's screen, kept in the host so that a new window can be shown it. Output passes through, at the window's pace. */
export class Screen {
  pty?: Pty
  readonly #terminal = new Terminal({ cols: 120, rows: 32, scrollback: SCROLLBACK_LINES, allowProposedApi: true })
  readonly #serializer = new SerializeAddon()
  readonly #modes = new Map<number, string>()
  #isAttached = false
  #unparsed = 0
  #undrawn = 0

  constructor(
    private readonly agentId: string,
    private readonly toWindow: (output: TerminalOutput) => void,
  ) {
    this.#terminal.loadAddon(this.#serializer)
    this.#terminal.loadAddon(new Unicode11Addon())
    this.#terminal.unicode.activeVersion = '11'
    this.#noteModes()
    // Programs ask their terminal questions, and only one of the two may answer.
    this.#terminal.onData((answer) => this.#isAttached || this.pty?.write(answer))
  }

  get size(): { cols: number; rows: number } {
    return { cols: this.#terminal.cols, rows: this.#terminal.rows }
  }

  print(data: string): void {
    this.#unparsed += data.length
    this.#terminal.write(data, () => {
      this.#unparsed -= data.length
      if (this.#isAttached) {
        this.#undrawn += data.length
        this.toWindow({ type: 'data', agentId: this.agentId, data })
      }
      this.#pace()
    })
    this.#pace()
  }

  /** Sends the window all that is on the screen, and from then on all output. */
  attach(): void {
    this.#terminal.write('', () => {
      const { cols: columns, rows } = this.size
      this.#isAttached = true
      this.#undrawn = 0
      this.toWindow({
        type: 'screen',
        agentId: this.agentId,
        data: this.#serializer.serialize() + [...this.#modes.values()].join(''),
        columns,
        rows,
      })
      this.#pace()
    })
  }

  detach(): void {
    this.#isAttached = false
    this.acknowledge(Infinity)
  }

  acknowledge(length: number): void {
    this.#undrawn = Math.max(0, this.#undrawn - length)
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
    const backlog = this.#unparsed + this.#undrawn
    if (backlog > HIGH_WATER) this.pty?.pause()
    else if (backlog < LOW_WATER) this.pty?.resume()
  }
}
