import type { SlashCommand } from '../../core/conversation/facts'
import { reveal } from '../common/keys'

export const completionId = (index: number) => `completion-${index}`

/** The commands that a draft may be the start of: the exact one, then by prefix, then by any part. */
export function completionsFor(draft: string, commands: SlashCommand[]): SlashCommand[] {
  const typed = /^\/(\S*)$/.exec(draft)?.[1]?.toLowerCase()
  if (typed === undefined) return []
  const rank = (name: string) => (name === typed ? 0 : name.startsWith(typed) ? 1 : 2)
  return commands
    .filter(({ name }) => name.toLowerCase().includes(typed))
    .sort((a, b) => rank(a.name) - rank(b.name) || a.name.localeCompare(b.name))
}

interface Props {
  commands: SlashCommand[]
  activeIndex: number
  onPick: (command: SlashCommand) => void
}

export function Completions({ commands, activeIndex, onPick }: Props) {
  return (
    <div id="completions" className="completions" role="listbox" aria-label="Slash commands" tabIndex={-1}>
      {commands.map((command, index) => (
        <div
          key={index}
          ref={index === activeIndex ? reveal : undefined}
          id={completionId(index)}
          role="option"
          aria-selected={index === activeIndex}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onPick(command)}
        >
          <code>/{command.name}</code> <span className="muted truncate">{command.description}</span>{' '}
          <code className="muted truncate">{command.argumentHint}</code>
        </div>
      ))}
    </div>
  )
}
