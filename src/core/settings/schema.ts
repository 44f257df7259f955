import { z } from 'zod'
import { launchOptionsSchema } from '../launch/arguments'
import { FONT_SIZES } from '../limits'

/** In the notation of tinykeys: one press, with no pattern in it. */
const binding = z.string().regex(/^((\$mod|Control|Alt|Shift|Meta)\+){0,4}([A-Za-z\d]+|[^\s+()])$/, 'is no key')

const runAs = z.enum(['conversation', 'terminal'])

export const settingsSchema = z.object({
  theme: z.enum(['system', 'light', 'dark']),
  /** Of conversations, prompts and terminals, in pixels. */
  fontSize: z.int().min(FONT_SIZES.min).max(FONT_SIZES.max),
  /** Empty: `claude` on the PATH. */
  claudeProgram: z.string(),
  /** A command line, with `{file}` and `{line}` in it. Empty: the first known editor that is found. */
  editor: z.string(),
  runAs,
  launch: launchOptionsSchema.omit({ folder: true, teams: true, listName: true, worktree: true }),
  /** The choices that an agent was last started with in each project, newest first. */
  projects: z.array(
    z.object({
      machine: z.string(),
      folder: z.string(),
      runAs,
      launch: launchOptionsSchema.omit({ folder: true, worktree: true }),
    }),
  ),
  notifications: z.object({ needsYou: z.boolean(), failed: z.boolean(), finished: z.boolean() }),
  /** Whether every agent goes on when the window closes. */
  keepsAgents: z.boolean(),
  /** A kept agent is stopped after it has been idle for this long. Zero: never. */
  idleMinutes: z.number().nonnegative(),
  /** A checkpoint does not keep the content of a larger file. */
  checkpointFileMb: z.number().positive(),
  /** The most that checkpoints may take in all. */
  checkpointTotalMb: z.number().positive(),
  /** Where the tabs are. In a narrow window they are at the top in any case. */
  tabs: z.enum(['side', 'top']),
  pinsTasks: z.boolean(),
  /** On macOS, whether Option and a letter is Meta in a terminal, or types a character. */
  optionAsMeta: z.boolean(),
  /** By command, for those that have been rebound. */
  keys: z.record(z.string(), z.array(binding)),
})

export type Settings = z.infer<typeof settingsSchema>
