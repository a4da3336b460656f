// What a tab keeps through a reload.

/** @template T @param {string} name @param {T} otherwise @returns {T} */
export function recall(name, otherwise) {
  return JSON.parse(sessionStorage.getItem(`parlour-${name}`) ?? "null") ?? otherwise;
}

/** @param {string} name @param {unknown} value */
export function remember(name, value) {
  sessionStorage.setItem(`parlour-${name}`, JSON.stringify(value));
}
