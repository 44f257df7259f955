import './markdown.css'
import { createContext, memo, use, useMemo, type ReactNode } from 'react'
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { withMarks, withoutDirectionControls } from '../../core/invisibles'
import { markdownParts, type Part } from '../../core/log/parts'
import { isWebLink } from '../../core/text'
import { CodeBlock } from './CodeBlock'
import { Deferred } from './Deferred'
import { FileLink } from './FileLink'
import { Guarded } from './Guarded'
import { Literal } from './Literal'
import { useParsed } from './useParsed'

const IsInLink = createContext(false)
const WholeCode = createContext<Part['wholeCode']>(undefined)

function WebLink({ href = '', children }: { href?: string; children?: ReactNode }) {
  if (!isWebLink(href)) return children
  return (
    <a href={href} title={withMarks(href)} target="_blank" rel="noreferrer">
      <IsInLink value>{children}</IsInLink>
    </a>
  )
}

const Heading = ({ children }: { children?: ReactNode }) => <h2>{children}</h2>

/** A file with an extension, after a folder or before a line's number: `src/limit.ts`, `limit.ts:12`, `C:\api\limit.ts`. */
const PATH =
  /^(?=.*[\\/:])(?<path>(?:\/|[A-Za-z]:[\\/])?(?:[\p{L}\d_@.-]+[\\/])*[\p{L}\d_.-]+\.[a-z]\w*)(?::(?<line>\d+)(?:[:-]\d+)?)?$/u
const MAX_PATH = 300

function InlineCode({ children }: { children?: ReactNode }) {
  const text = typeof children === 'string' ? children : ''
  const { path, line } = (text.length < MAX_PATH && !use(IsInLink) && PATH.exec(text)?.groups) || {}
  const code = (
    <code>
      <Literal text={text} by="phrase" />
    </code>
  )
  return path ? (
    <FileLink path={path} line={Number(line) || undefined}>
      {code}
    </FileLink>
  ) : (
    code
  )
}

function Fenced({ node }: ExtraProps) {
  const [code] = node?.children ?? []
  const { properties, children: [content] = [] } = code?.type === 'element' ? code : {}
  const text = content?.type === 'text' ? content.value.replace(/\n$/, '') : ''
  const language = String(properties?.className ?? '')
    .replace('language-', '')
    .toLowerCase()
  return <CodeBlock text={text} language={language} whole={use(WholeCode)} />
}

const COMPONENTS: Components = {
  a: WebLink,
  code: InlineCode,
  pre: Fenced,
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

const parse = (source: string) => ReactMarkdown({ children: source, remarkPlugins: PLUGINS, components: COMPONENTS })

function Parsed({ source, isGrowing = false }: { source: string; isGrowing?: boolean }) {
  // A part that waits for its turn to be parsed takes about its room.
  return useParsed(source, parse, isGrowing) ?? <p className="unparsed">{source}</p>
}

interface PartProps extends Part {
  /** The next part goes on with its last block. */
  goesOn?: boolean
  /** It is being streamed, so there is no use in keeping it as it is now. */
  isGrowing?: boolean
}

/** HTML in the text is shown as text. */
export const MarkdownPart = memo(
  function MarkdownPart({ source, isContinued, goesOn, wholeCode, isGrowing }: PartProps) {
    return (
      <div className="markdown" data-continued={isContinued || undefined} data-goes-on={goesOn || undefined}>
        <Guarded fallback={<p>{withoutDirectionControls(source)}</p>}>
          <WholeCode value={wholeCode}>
            <Parsed source={source} isGrowing={isGrowing} />
          </WholeCode>
        </Guarded>
      </div>
    )
  },
  (a, b) =>
    a.source === b.source &&
    a.goesOn === b.goesOn &&
    a.wholeCode?.length === b.wholeCode?.length &&
    a.wholeCode?.at(-1) === b.wholeCode?.at(-1),
)

/** For a text of any length outside the log, which has a row for each part. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const parts = useMemo(() => markdownParts(text), [text])
  const draw = (index: number) =>
    parts[index] && <MarkdownPart {...parts[index]} goesOn={parts[index + 1]?.isContinued} />
  return <Deferred texts={parts.map(({ source }) => source)} draw={draw} />
})
