import { render } from '@testing-library/react'
import { expect, test } from 'vitest'
import { Markdown } from '../../src/renderer/common/Markdown'

test("an agent's text can run nothing, load nothing, and link only to the web", () => {
  const text = [
    '<script>alert(1)</script> <img src=x>',
    '![chart](https://example.com/a.png) [web](https://example.com) [js](javascript:alert(1)) [file](file:///etc/passwd)',
  ].join('\n\n')
  const { container } = render(<Markdown text={text} />)
  expect(container.querySelector('script, img')).toBeNull()
  expect(container.textContent).toContain('<script>alert(1)</script>')
  expect([...container.querySelectorAll('a')].map(({ href }) => href)).toEqual([
    'https://example.com/a.png',
    'https://example.com/',
  ])
})
