import type { ITheme } from '@xterm/xterm'

export const TERMINAL_FONT = getComputedStyle(document.documentElement).getPropertyValue('--mono')
export const darkScheme = matchMedia('(prefers-color-scheme: dark)')

/** xterm measures a cell once, so the font has to be there before it opens. */
export const loadTerminalFont = () => document.fonts.load(`1em ${TERMINAL_FONT}`)

/** xterm cannot read CSS variables, so an element resolves them. */
export function colorOf(token: string): string {
  const probe = document.body.appendChild(document.createElement('span'))
  probe.style.color = `var(--${token})`
  const { color } = getComputedStyle(probe)
  probe.remove()
  const channels = color.match(/\d+/g)?.slice(0, 3) ?? []
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')}`
}

export function currentTheme(): ITheme {
  return {
    background: colorOf('page'),
    foreground: colorOf('text'),
    cursor: colorOf('text'),
    cursorAccent: colorOf('page'),
    selectionBackground: `${colorOf('accent')}55`,
    red: colorOf('danger'),
    green: colorOf('done'),
    yellow: colorOf('attention'),
    blue: colorOf('accent'),
  }
}
