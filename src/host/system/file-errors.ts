import { messageOf } from '../../core/text'

const REASONS: Record<string, string> = {
  EACCES: 'permission is denied',
  EFBIG: 'the file would be too large',
  EDQUOT: 'the disk quota is used up',
  EISDIR: 'it is a folder',
  ENOENT: 'it does not exist',
  ENOSPC: 'the disk is full',
  ENOTDIR: 'part of its path is not a folder',
  EROFS: 'the disk is read-only',
}

export const errorCode = (error: unknown) => (error as NodeJS.ErrnoException | undefined)?.code

export function whyFileFailed(error: unknown): string {
  return REASONS[errorCode(error) ?? ''] ?? messageOf(error)
}
