// Characters that take no room, or that move other text. In a command or a path, they make it read as something else.

/** Controls, format characters, fillers, and every space but the plain one. */
const INVISIBLE = String.raw`(?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`
/** Inside an emoji, a joiner or a selector shows as that emoji's shape. */
const IN_EMOJI = String.raw`(?<=\p{Extended_Pictographic})\ufe0f|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d(?=\p{Extended_Pictographic})`
const TO_MARK = new RegExp(`((?!${IN_EMOJI})${INVISIBLE})`, 'gu')

const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g
/** The blocks that Unicode sets aside for right-to-left scripts. */
const RIGHT_TO_LEFT = String.raw`[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]+`
const RUNS = {
  word: new RegExp(`(${RIGHT_TO_LEFT})`, 'u'),
  phrase: new RegExp(`(${RIGHT_TO_LEFT}(?: ${RIGHT_TO_LEFT})*)`, 'u'),
}
export type RunLength = keyof typeof RUNS

export function markOf(character: string): string {
  return `<U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}>`
}

/** Visible text and single invisible characters by turns, starting with text. */
export const splitAtInvisibles = (text: string) => text.split(TO_MARK)

/** Other text and right-to-left runs by turns, starting with other text. */
export const splitAtRightToLeft = (text: string, by: RunLength) => text.split(RUNS[by])

/** For a command or a path, where every character counts. */
export const withMarks = (text: string) => text.replace(TO_MARK, markOf)

/** Strips direction controls from prose. Arabic and Hebrew need none: their letters carry their direction. */
export const withoutDirectionControls = (text: string) => text.replace(DIRECTION_CONTROLS, '')

/** For anyone's words inside a sentence of ours, so that they cannot move the words and numbers beside them. */
export function isolated(text: string): string {
  const plain = withoutDirectionControls(text)
  return RUNS.word.test(plain) ? `\u2068${plain}\u2069` : plain
}
