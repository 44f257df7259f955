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
  const indent = /^[ \t]*/.exec(content)?.[0] ?? ''
  return Math.floor(indent.replaceAll('\t', '  ').length / 2)
}

/** The tasks that people see, in list order. An indented task is a child of the task above. */
export const outline = memoised((tasks: Task[]): TaskNode[] => {
  const ancestors: TaskNode[] = []
  return tasks
    .filter((task) => !isInternal(task))
    .map((task) => {
      const indent = indentOf(task)
      const depth = ancestors.findLastIndex((ancestor) => indentOf(ancestor.task) < indent) + 1
      ancestors.length = Math.min(depth, MAX_NESTING - 1)
      const node: TaskNode = { task, depth: ancestors.length, parent: ancestors.at(-1), children: [] }
      node.parent?.children.push(node)
      ancestors.push(node)
      return node
    })
})

export function leavesUnder(node: TaskNode): Task[] {
  return node.children.length === 0 ? [node.task] : node.children.flatMap(leavesUnder)
}

/** Whether `outline` had to flatten tasks that were indented past the limit. */
export function isNestedTooDeep(tasks: Task[]): boolean {
  return outline(tasks).some((node, index, nodes) => {
    const above = nodes[index - 1]
    return above?.depth === MAX_NESTING - 1 && indentOf(node.task) > indentOf(above.task)
  })
}
