/** A stretch of a line. `kind` is its class in highlight.js, and absent for plain text. */
export interface Token {
  length: number
  kind?: string
}

/** Lines that are read together, so that a comment or a string can run over several. */
export interface Code {
  /** A language's name, or a file's extension. */
  language: string
  lines: string[]
}
