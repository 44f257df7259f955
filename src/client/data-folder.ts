// What a client does in the data folder by itself, before there is a host: find it, check it, and keep a file of its own.
export { dataFolderOf, electronFolderIn, whyCannotOpen } from '../host/storage/data-folder'
export { VersionedFile, type Troubles } from '../host/storage/versioned-file'
