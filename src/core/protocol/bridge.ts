// What the preload script gives the page: the host's API, and what only a desktop shell can do.
import { z } from 'zod'
import type { Reply, TerminalOutput } from './messages'
import type { PageRequest } from './requests'
import type { ChangeBatch } from './state'

export const menuEntriesSchema = z.array(
  z.object({
    id: z.string(),
    menu: z.enum(['file', 'edit', 'view', 'agent', 'tabs', 'help']),
    label: z.string(),
    accelerator: z.string().optional(),
    enabled: z.boolean(),
    /** The command acts on the agent in view. */
    isForAgent: z.boolean(),
  }),
)
export type MenuEntry = z.infer<typeof menuEntriesSchema>[number]

/** `picture` shows the count, for systems that do not draw it themselves. */
export const badgeSchema = z.object({
  count: z.int().nonnegative(),
  picture: z.string().startsWith('data:image/png;base64,').optional(),
})
export type Badge = z.infer<typeof badgeSchema>

/** A place in an agent's file. `path` starts from `root`, on `machine` if that is set. */
export const filePlaceSchema = z.object({
  machine: z.string().optional(),
  root: z.string().min(1),
  path: z.string().min(1),
  line: z.int().nonnegative().optional(),
})
export type FilePlace = z.infer<typeof filePlaceSchema>

export interface Bridge {
  platform: string
  request(request: PageRequest): Promise<Reply>
  onChanges(listener: (batch: ChangeBatch) => void): void
  onTerminalOutput(listener: (output: TerminalOutput) => void): void
  pickFolder(): Promise<string | null>
  /** Asks for a file, and opens it as a log. */
  pickLog(): void
  openErrorLog(): void
  /** Resolves to the reason if it cannot. */
  openInEditor(place: FilePlace): Promise<string | undefined>
  /** Of a `File` that was dropped on the window. */
  pathOf(file: unknown): string
  showMenu(entries: MenuEntry[]): void
  onMenuPick(listener: (id: string) => void): void
  showBadge(badge: Badge): void
  /** The agents whose news no notification could tell, and that have not been in view since. */
  onUnannounced(listener: (agentIds: string[]) => void): void
  /** The person wants to quit while agents are busy. */
  onQuitRequested(listener: () => void): void
  quit(): void
}
