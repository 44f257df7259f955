import { split } from 'shlex'

/** Splits a line as a POSIX shell would, expanding nothing. On Windows a backslash is part of a path, and escapes nothing. */
export function splitWords(line: string, platform: string): string[] {
  const escaped = (part: string) => (part.startsWith("'") ? part : part.replaceAll('\\', '\\\\'))
  return split(platform === 'win32' ? line.replace(/'[^']*'|"[^"]*"|\\/g, escaped) : line)
}
