/** Each view has one element that takes the keys. An empty one has none, and the overlay itself takes them. */
export function focusOverlay(): void {
  const overlay = document.querySelector<HTMLElement>('.overlay')
  ;(overlay?.querySelector<HTMLElement>('[data-takes-keys]') ?? overlay)?.focus()
}
