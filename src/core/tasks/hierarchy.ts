import { MAX_NESTING } from '../limits'
import { memoised } from '../memoised'
import { isInternal, type Task } from './model'

export interface TaskNode {
  task: Task
  depth: number
  parent?: TaskNode
  children: TaskNode[]
}

/** Two spaces or a tab make a level. */
export function indentOf({ content }: Pick<Task, 'content'>): number {
  if (content[0] !== ' ' && content[0] !== '\t') return 0
  const indent = /^[ \t]*/.exec(content)?.[0] ?? ''
  return Math.floor(indent.replaceAll('\t', '  ').length / 2)
}

/** The position of each item's parent, or -1. An indented item is a child of the one above. */
export function parentsIn(items: Pick<Task, 'content'>[]): number[] {
  if (!items.some(indentOf)) return items.map(() => -1)
  const ancestors: { position: number; indent: number }[] = []
  return items.map((item, position) => {
    const indent = indentOf(item)
    const depth = ancestors.findLastIndex((ancestor) => ancestor.indent < indent) + 1
    ancestors.length = Math.min(depth, MAX_NESTING - 1)
    const parent = ancestors.at(-1)?.position ?? -1
    ancestors.push({ position, indent })
    return parent
  })
}

/** The tasks that people see, in list order. */
export const outline = memoised((tasks: Task[]): TaskNode[] => {
  const shown = tasks.filter((task) => !isInternal(task))
  const nodes: TaskNode[] = []
  for (const position of parentsIn(shown)) {
    const parent = position === -1 ? undefined : nodes[position]
    const node: TaskNode = { task: shown[nodes.length] as Task, depth: (parent?.depth ?? -1) + 1, parent, children: [] }
    parent?.children.push(node)
    nodes.push(node)
  }
  return nodes
})

export function leavesUnder(node: TaskNode): Task[] {
  return node.children.length === 0 ? [node.task] : node.children.flatMap(leavesUnder)
}

/** Whether `outline` had to flatten tasks that were indented past the limit. */
export const isNestedTooDeep = memoised((tasks: Task[]): boolean =>
  outline(tasks).some((node, index, nodes) => {
    const above = nodes[index - 1]
    return above?.depth === MAX_NESTING - 1 && indentOf(node.task) > indentOf(above.task)
  }),
)
