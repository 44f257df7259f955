/** Words for a screen reader, where the eye gets an icon, a colour or a place. */
export function Spoken({ text }: { text: string | false | undefined }) {
  return text && <span className="visually-hidden">{text}</span>
}
