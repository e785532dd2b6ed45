// Changes a page in place, so that the focus, the page that a list is on and a finger's press all last.
//
// Among siblings, an element is known by its `data-key` wherever it moves. One with `data-keep` belongs to a
// script, and is left as it is.

/** @param {Node} node */
function identity(node) {
  return node instanceof HTMLElement ? `${node.nodeName} ${node.dataset.key ?? node.id}` : node.nodeName;
}

/**
 * Gives `old` the children that `fresh` has, using its own where it can.
 * @param {Node} old
 * @param {Node} fresh
 */
export function morph(old, fresh) {
  /** Last first, so that `pop` takes them in order. @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const child of [...old.childNodes].reverse()) {
    const alike = spare.get(identity(child)) ?? [];
    alike.push(child);
    spare.set(identity(child), alike);
  }
  const wanted = [...fresh.childNodes].map((child) => {
    const own = spare.get(identity(child))?.pop();
    if (own) update(own, child);
    return own ?? child;
  });
  for (const child of [...spare.values()].flat()) child.remove();
  let next = old.firstChild;
  for (const child of wanted) {
    if (child === next) next = child.nextSibling;
    else old.insertBefore(child, next);
  }
}

/**
 * @param {ChildNode} old
 * @param {ChildNode} fresh
 */
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
  } else if (!old.hasAttribute("data-keep")) {
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    morph(old, fresh);
  }
}
