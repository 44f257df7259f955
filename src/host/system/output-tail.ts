import { withColoursOnly } from '../../core/text'

const CUT = '[Earlier output is left out.]\n'

/** The end of what a program has printed. */
export class OutputTail {
  #printed = ''

  constructor(
    private readonly maxLength: number,
    private readonly changed: () => void,
  ) {}

  /** As a terminal would leave it. */
  get text(): string {
    return withColoursOnly(this.#printed).trimEnd()
  }

  /** Each pipe needs a reader of its own, since a character can be split between two chunks. */
  reader(): (bytes: Buffer) => void {
    const decoder = new TextDecoder()
    return (bytes) => {
      const all = this.#printed + decoder.decode(bytes, { stream: true })
      this.#printed = all.length > this.maxLength ? CUT + all.slice(CUT.length - this.maxLength) : all
      this.changed()
    }
  }
}
