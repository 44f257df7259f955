// A skill, a slash command or a sub-agent is a Markdown file. Its front matter can bring hooks, servers and permissions.
import { parse } from 'yaml'
import { asObject, asText, type JsonObject } from '../json'
import type { Found } from './findings'

const KINDS = {
  hooks: 'Hooks',
  mcpServers: 'MCP servers',
  'allowed-tools': 'Allowed tools',
  permissionMode: 'Permission mode',
}
const NARROW_MODES = ['default', 'plan', 'dontAsk']
/** Claude Code runs these as it loads the file's text. */
const INLINE_COMMAND = /(?<!\S)!`([^`]+)`|```!\s*([^]*?)```/g

function fieldsOf(frontMatter: string): JsonObject {
  try {
    return asObject(parse(frontMatter, { logLevel: 'error' }))
  } catch {
    // Claude Code repairs front matter that is not quite YAML, such as a description with a colon in it.
    const named = Object.keys(KINDS).map(
      (key) => [key, new RegExp(`${key}\\W*?:.*(\\n[ \\t-].*)*`).exec(frontMatter)?.[0]] as const,
    )
    return Object.fromEntries(named)
  }
}

export function foundInPromptFile(text: string): Found[] {
  const fields = fieldsOf(/^\s*---\s*\n([^]*?)---/.exec(text)?.[1] ?? '')
  const declared = Object.entries(KINDS).flatMap(([key, kind]) => {
    const detail = asText(fields[key]) ?? JSON.stringify(fields[key] ?? [])
    return ['', '[]', '{}', ...NARROW_MODES].includes(detail) ? [] : { kind, detail }
  })
  const commands = [...text.matchAll(INLINE_COMMAND)].map(([, inline, block = '']) => inline ?? block.trim())
  return [...declared, ...commands.map((detail) => ({ kind: 'Command', detail }))]
}
