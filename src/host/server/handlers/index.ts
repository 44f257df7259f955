import { AGENT_HANDLERS } from './agents'
import { CHANGE_HANDLERS } from './changes'
import { FINISH_HANDLERS } from './finishing'
import type { Handlers } from './handler'
import { HOST_HANDLERS } from './host'
import { REWIND_HANDLERS } from './rewinds'
import { RUN_HANDLERS } from './runs'
import { SCRIPT_HANDLERS } from './scripts'
import { SHELL_HANDLERS } from './shells'
import { TAB_HANDLERS } from './tabs'
import { TASK_HANDLERS } from './tasks'
import { TERMINAL_HANDLERS } from './terminals'

export const HANDLERS: Handlers = {
  ...HOST_HANDLERS,
  ...SHELL_HANDLERS,
  ...TAB_HANDLERS,
  ...AGENT_HANDLERS,
  ...TASK_HANDLERS,
  ...CHANGE_HANDLERS,
  ...FINISH_HANDLERS,
  ...REWIND_HANDLERS,
  ...RUN_HANDLERS,
  ...SCRIPT_HANDLERS,
  ...TERMINAL_HANDLERS,
}
