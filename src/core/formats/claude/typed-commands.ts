// A command that the user runs with `!` goes to the agent beside the next message, marked as Claude Code marks its own.
import { asText, objectsIn, type JsonObject } from '../../json'
import { withoutEscapeCodes } from '../../text'
import type { Ran } from '../events'

const BLOCK = /^<bash-input>(.*)<\/bash-input>\n<bash-stdout>(.*)<\/bash-stdout><bash-stderr>(.*)<\/bash-stderr>$/s

/** Output must not be able to end its own tag, and so pass for the user's words. */
const tagged = (tag: string, text: string) => `<${tag}>${text.replace(/<(?=\/?bash-)/g, '&lt;')}</${tag}>`

export const blockOf = ({ command, output, failure = '' }: Ran): JsonObject => ({
  type: 'text',
  text: `${tagged('bash-input', command)}\n${tagged('bash-stdout', withoutEscapeCodes(output))}${tagged('bash-stderr', failure)}`,
})

/** Parts a message's content into the commands that went with it, and the rest. */
export function splitRan(content: unknown): { ran?: Ran[]; rest: unknown } {
  const blocks = objectsIn(content)
  const ran: Ran[] = []
  for (const block of blocks.slice(0, -1)) {
    const [, command, output = '', failure] = BLOCK.exec(asText(block.text) ?? '') ?? []
    if (command === undefined) break
    ran.push({ command, output, ...(failure && { failure }) })
  }
  return ran.length > 0 ? { ran, rest: blocks.slice(ran.length) } : { rest: content }
}
