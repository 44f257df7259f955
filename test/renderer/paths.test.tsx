import { render } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { Markdown } from '../../src/renderer/common/Markdown'
import { withoutLastSlash } from '../../src/renderer/launcher/projects'

vi.mock('../../src/renderer/common/FileLink', () => ({ FileLink: ({ path, line }) => `${path} at ${line}` }))

test.for(['src/a.ts', '/code/a.ts', 'src\\a.ts', 'C:\\code\\a.ts', 'c:/code/a.ts'])(
  '%s is a link to a file',
  (path) => {
    expect(render(<Markdown text={`\`${path}:12\``} />).container.textContent).toBe(`${path} at 12`)
  },
)

test('a typed folder loses its last slash, unless it is a root', () => {
  expect(['/code/', '/', 'C:\\code\\', 'C:\\'].map(withoutLastSlash)).toEqual(['/code', '/', 'C:\\code', 'C:\\'])
})
