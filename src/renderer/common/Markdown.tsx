import './markdown.css'
import { memo, type ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { withMarks, withoutDirectionControls } from '../../core/invisibles'
import { isWebLink } from '../../core/text'
import { Guarded } from './Guarded'
import { Literal } from './Literal'

function WebLink({ href = '', children }: { href?: string; children?: ReactNode }) {
  if (!isWebLink(href)) return children
  return (
    <a href={href} title={withMarks(href)} target="_blank" rel="noreferrer">
      {children}
    </a>
  )
}

const Heading = ({ children }: { children?: ReactNode }) => <h2>{children}</h2>

const COMPONENTS: Components = {
  a: WebLink,
  code: ({ children }) => <code>{typeof children === 'string' && <Literal text={children} by="phrase" />}</code>,
  // The only input that Markdown has is the box of a checklist.
  input: ({ checked }) => <input type="checkbox" aria-label="Done" checked={checked} disabled />,
  // The model picks heading levels at will, so all are drawn alike, one level below the page's own.
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, Heading])),
  // Loading an image would tell its server what the agent chose to put in the address.
  img: ({ src, alt }) => <WebLink href={src}>[image{alt && `: ${alt}`}]</WebLink>,
}

interface Node {
  type: string
  value?: string
  alt?: string
  children?: Node[]
}

/** Runs after parsing, since `&#x202e;` is a direction control too. In code the controls stay, and are marked. */
function dropDirectionControls(node: Node): void {
  if (node.value && node.type !== 'code' && node.type !== 'inlineCode')
    node.value = withoutDirectionControls(node.value)
  if (node.alt) node.alt = withoutDirectionControls(node.alt)
  node.children?.forEach(dropDirectionControls)
}

const PLUGINS = [remarkGfm, () => dropDirectionControls]

/** HTML in the text is shown as text. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="markdown">
      <Guarded fallback={<p>{withoutDirectionControls(text)}</p>}>
        <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
          {text}
        </ReactMarkdown>
      </Guarded>
    </div>
  )
})
