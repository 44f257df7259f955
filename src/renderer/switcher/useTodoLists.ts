import type { TodoListHead } from '../../core/protocol/results'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'

const askForLists = () => ask({ type: 'list-todo-lists' }).catch(() => [])

/** The stored lists of `taskdeck mcp`, as they were when the switcher opened. */
export const useTodoLists = (): TodoListHead[] | undefined => useLatestAnswer(askForLists)
