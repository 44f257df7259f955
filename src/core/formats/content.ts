import { asText, objectsIn } from '../json'

/** Content is a string or an array of blocks. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content
  return objectsIn(content)
    .map((block) => asText(block.text) ?? asText(block.tool_name) ?? `[${asText(block.type) ?? 'data'}]`)
    .join('\n')
}
