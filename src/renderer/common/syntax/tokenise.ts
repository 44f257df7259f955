import { common, createLowlight } from 'lowlight'
import type { Code, Token } from './protocol'

/** Some grammars take quadratic time on one line, and such a line is minified code or data. */
const MAX_LINE_LENGTH = 1_000

const lowlight = createLowlight(common)
lowlight.registerAlias({ xml: ['vue', 'svelte'], bash: ['bashrc', 'zshrc', 'env'] })

type Node = ReturnType<typeof lowlight.highlight>['children'][number]

/** The tokens of each line. There are none for a line that is too long, or in a language that is not known. */
export function tokenise({ language, lines }: Code): Token[][] {
  const tokens = lines.map((): Token[] => [])
  if (!lowlight.registered(language)) return tokens
  let lineIndex = 0

  function visit(node: Node, kind?: string): void {
    if (node.type === 'element') {
      const [name] = node.properties.className as string[]
      node.children.forEach((child) => visit(child, name?.replace('hljs-', '')))
    } else if (node.type === 'text') {
      for (const [index, { length }] of node.value.split('\n').entries()) {
        if (index > 0) lineIndex++
        if (length > 0) tokens[lineIndex]?.push({ length, kind })
      }
    }
  }

  const text = lines.map((line) => (line.length > MAX_LINE_LENGTH ? '' : line)).join('\n')
  lowlight.highlight(language, text).children.forEach((node) => visit(node))
  return tokens
}
