const SOURCE = `export function total(items) {\n  const sum = items.reduce((a, { price }) => a + price, 0)\n  return format("Total: %d", sum)\n}\n`

/** Makes the records of one session. `fields` go on each. */
export class Records {
  #count = 0

  constructor(fields) {
    this.fields = fields
  }

  prompt(content) {
    return this.#record('user', { content })
  }

  say(text) {
    return this.#record('assistant', { content: [{ type: 'text', text }] })
  }

  tool(name, input, content, toolUseResult) {
    const id = `toolu_${this.#count}`
    const usage = { input_tokens: 900, output_tokens: 60 }
    return [
      this.#record('assistant', {
        id: `msg_${id}`,
        model: 'claude-sonnet',
        content: [{ type: 'tool_use', id, name, input }],
        usage,
      }),
      { ...this.#record('user', { content: [{ tool_use_id: id, type: 'tool_result', content }] }), toolUseResult },
    ]
  }

  /** A file of about this many bytes is read. */
  read(bytes) {
    return this.tool(
      'Read',
      { file_path: `/code/src/part-${this.#count}.ts` },
      SOURCE.repeat(Math.ceil(bytes / SOURCE.length)),
    )
  }

  #record(type, message) {
    const place = { parentUuid: `r-${this.#count}`, uuid: `r-${++this.#count}`, timestamp: new Date().toISOString() }
    return { ...place, ...this.fields, type, message: { role: type, ...message } }
  }
}

export const asLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')
