// The other machines that have agents of ours, a file for each. A command adds one, and the window keeps it up to date.
import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { z } from 'zod'
import { imagesSchema } from '../core/conversation/input'
import { agentHeadSchema } from '../core/protocol/check'
import { storedList } from '../host/storage/tab-format'
import { VersionedFile, type Troubles } from '../host/storage/versioned-file'
import { namesIn } from '../host/system/files'

const message = z.object({
  id: z.string(),
  agentId: z.string(),
  text: z.string(),
  images: imagesSchema.optional(),
  /** `in-doubt`: it has been sent, and no reply has come. */
  stage: z.enum(['held', 'in-doubt', 'not-sent']),
})

const draft = z.object({ agentId: z.string(), text: z.string().optional(), images: imagesSchema.optional() })

const schema = z.object({
  name: z.string(),
  heardAt: z.number(),
  /** As last heard, for a window that opens while the machine is out of reach. `place` is among all the window's tabs. */
  agents: z.array(agentHeadSchema.extend({ place: z.number(), lists: z.array(storedList) })),
  selectedId: z.string().optional(),
  /** What the person has written, and the machine does not have yet. */
  messages: z.array(message),
  drafts: z.array(draft),
})

export type StoredMachine = z.infer<typeof schema>
export type HeldMessage = z.infer<typeof message>
export type HeldDraft = z.infer<typeof draft>

export const newMachine = (name: string): StoredMachine => ({
  name,
  heardAt: Date.now(),
  agents: [],
  messages: [],
  drafts: [],
})

export class MachineStore {
  readonly folder: string

  constructor(
    dataFolder: string,
    private readonly troubles: Troubles,
  ) {
    this.folder = join(dataFolder, 'machines')
  }

  fileOf(name: string): VersionedFile<StoredMachine> {
    return this.#file(this.#fileName(name))
  }

  /** `known` are the names of machines whose files need not be read. */
  async read(known: string[] = []): Promise<StoredMachine[]> {
    const skipped = known.map((name) => this.#fileName(name))
    const names = (await namesIn(this.folder)).filter((name) => name.endsWith('.json') && !skipped.includes(name))
    return names.flatMap((name) => this.#file(name).read() ?? [])
  }

  async add(name: string): Promise<void> {
    const file = this.fileOf(name)
    if (!file.read()) await file.writeOnce(newMachine(name))
  }

  #fileName(machine: string): string {
    return `${createHash('sha256').update(machine).digest('hex').slice(0, 16)}.json`
  }

  #file(name: string): VersionedFile<StoredMachine> {
    return new VersionedFile(join(this.folder, name), { version: 1, schema }, this.troubles)
  }
}
