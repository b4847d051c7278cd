/** Has `make` run once for each object. Its result is kept for as long as that object is. */
export function onceEach<K extends object, V>(make: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    if (!results.has(key)) results.set(key, make(key));
    return results.get(key) as V;
  };
}
