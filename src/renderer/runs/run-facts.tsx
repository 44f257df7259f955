import './runs.css'
import type { ReactNode } from 'react'
import type { RunTaskInfo } from '../../core/runs/info'
import { withColoursOnly } from '../../core/text'
import { Literal } from '../common/Literal'
import { Output } from '../common/Output'
import { dollars } from './summary'

/** The rows of a task's details that its run knows. */
export function runFacts({ why, output, costUsd, folder }: RunTaskInfo): [string, ReactNode][] {
  return [
    ['Why', why],
    [
      'Output',
      output && (
        <pre className="run-output">
          <Output text={withColoursOnly(output).trimEnd()} />
        </pre>
      ),
    ],
    ['Cost', costUsd !== undefined && dollars(costUsd)],
    ['Worktree', folder && <Literal text={folder} />],
  ]
}
