const imports = new Map<string, Promise<unknown>>()

/**
 * `import`, called once for each URL. In Bun 1.3 a second `import` of a module that is still in its top-level
 * `await` resolves early, before the module's exports exist.
 */
export function importOnce<T>(url: string): Promise<T> {
  if (!imports.has(url)) {
    const loading = import(url)
    imports.set(url, loading)
    loading.catch(() => imports.delete(url))
  }
  return imports.get(url) as Promise<T>
}
