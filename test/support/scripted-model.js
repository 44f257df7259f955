// A stand-in for the Messages API on loopback, so that the real Claude Code runs with no account.
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

export const say = (text) => ({ type: 'text', text })
export const think = (thinking) => ({ type: 'thinking', thinking })
export const call = (name, input) => ({ type: 'tool_use', name, input })
export const httpError = (status, type, message, headers) => ({
  type: 'http',
  status,
  error: { type, message },
  headers,
})

/** Put one among a reply's blocks, and the reply stops there until `open()`. */
export function gate() {
  const created = { type: 'gate' }
  created.opened = new Promise((resolve) => (created.open = resolve))
  created.reached = new Promise((resolve) => (created.reach = resolve))
  return created
}

const pass = ({ reach, opened }) => (reach(), opened)
const stopReasonOf = (blocks) => (blocks.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn')

const USAGE = { input_tokens: 1200, cache_read_input_tokens: 18_800, output_tokens: 40 }

function typedText({ role, content }) {
  if (role !== 'user') return ''
  return typeof content === 'string' ? content : content.map((block) => block.text ?? '').join('\n')
}

export class ScriptedModel {
  /** The body of every request received, oldest first. */
  requests = []
  /** They go with every streamed reply. */
  headers = {}
  #scripts = new Map()
  #ids = 0
  #server = createServer((request, response) => {
    this.#serve(request, response).catch(() => response.destroy())
  })

  async start() {
    await new Promise((resolve) => this.#server.listen(0, '127.0.0.1', resolve))
    this.url = `http://127.0.0.1:${this.#server.address().port}`
    return this
  }

  async stop() {
    this.#server.closeAllConnections()
    await new Promise((resolve) => this.#server.close(resolve))
  }

  /**
   * After a user message holding `phrase`, gives these replies in turn. A reply is one block, several,
   * or a function that makes them from the conversation as JSON text.
   */
  on(phrase, ...replies) {
    this.#scripts.set(phrase, replies)
  }

  /** Whether any request so far held this text. */
  saw(text) {
    return JSON.stringify(this.requests).includes(JSON.stringify(text).slice(1, -1))
  }

  // Sub-agents and side requests share the endpoint, so the reply depends on the messages alone.
  #replyTo({ messages, tools }) {
    for (let index = messages.length - 1; index >= 0 && tools?.length; index--) {
      const text = typedText(messages[index])
      const [phrase] = [...this.#scripts.keys()]
        .filter((known) => text.includes(known))
        .sort((a, b) => text.lastIndexOf(b) - text.lastIndexOf(a))
      if (phrase === undefined) continue
      const repliesGiven = messages.slice(index).filter(({ role }) => role === 'assistant').length
      const reply = this.#scripts.get(phrase)[repliesGiven] ?? say('Done.')
      return [typeof reply === 'function' ? reply(JSON.stringify(messages)) : reply].flat()
    }
    return [say('Done.')]
  }

  async #serve(request, response) {
    const sendJson = (status, body, headers) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
    if (request.method !== 'POST' || !/^\/v1\/messages(\?|$)/.test(request.url)) return sendJson(404, {})

    const body = await json(request)
    this.requests.push(body)
    const blocks = this.#replyTo(body)
    const failure = blocks.find(({ type }) => type === 'http')
    if (failure) return sendJson(failure.status, { type: 'error', error: failure.error }, failure.headers)

    const message = { id: `msg_${++this.#ids}`, type: 'message', role: 'assistant', model: body.model, usage: USAGE }
    if (body.stream) return this.#stream(response, message, blocks)
    for (const block of blocks.filter(({ type }) => type === 'gate')) await pass(block)
    const content = blocks.flatMap((block) =>
      block.type === 'gate' ? [] : { ...block, ...(block.name && { id: `toolu_${++this.#ids}` }) },
    )
    sendJson(200, { ...message, content, stop_reason: stopReasonOf(blocks) })
  }

  async #stream(response, message, blocks) {
    response.writeHead(200, { 'content-type': 'text/event-stream', ...this.headers })
    const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
    send('message_start', { message: { ...message, content: [], stop_reason: null } })

    let index = -1
    let openType
    for (const block of blocks) {
      if (block.type === 'gate') {
        await pass(block)
        continue
      }
      // Neighbouring texts are one block, so that a gate can stop a reply in mid-sentence.
      const [start, ...deltas] = this.#parts(block)
      if (block.type !== 'text' || openType !== 'text') {
        if (openType === 'text') send('content_block_stop', { index })
        send('content_block_start', { index: ++index, content_block: start })
      }
      for (const delta of deltas) send('content_block_delta', { index, delta })
      openType = block.type
      if (openType !== 'text') send('content_block_stop', { index })
    }
    if (openType === 'text') send('content_block_stop', { index })

    const stop_reason = stopReasonOf(blocks)
    send('message_delta', { delta: { stop_reason }, usage: { output_tokens: USAGE.output_tokens } })
    send('message_stop')
    response.end()
  }

  #parts({ type, text, thinking, name, input }) {
    if (type === 'text')
      return [
        { type, text: '' },
        { type: 'text_delta', text },
      ]
    if (type === 'thinking') {
      return [
        { type, thinking: '', signature: '' },
        { type: 'thinking_delta', thinking },
        { type: 'signature_delta', signature: 'c2ln' },
      ]
    }
    return [
      { type, id: `toolu_${++this.#ids}`, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ]
  }
}
