// From an element's attributes to the engine's settings.

import { Attributes } from "./engine.js";

// The element's own, and those of HTML that are not properties of the same name.
const NOT_SETTINGS = new Set([
  "passive", "seed", "transparent", "class", "contenteditable", "exportparts", "is", "tabindex",
]);

/** Whether an attribute is meant as a setting, and is not one of HTML's or a framework's. */
export function isSettingName(name) {
  return (
    /^[a-z][a-z._-]*$/.test(name) &&
    !/^(on|aria-|data-|item|[vx]-|ng-)/.test(name) &&
    !NOT_SETTINGS.has(name) &&
    !(name in HTMLElement.prototype)
  );
}

/** The caller frees the result. `report` takes a bad attribute's name, and what is wrong with it. */
export function readAttributes(element, reducedMotion, report) {
  const attributes = new Attributes();
  const rank = ({ name }) => ({ preset: 0, mode: 1 })[name] ?? 2;
  const given = [...element.attributes].filter(({ name }) => isSettingName(name));
  for (const { name, value } of given.sort((a, b) => rank(a) - rank(b))) {
    const problem = attributes.set(name.replaceAll("-", "_"), value);
    if (problem) report(name, problem);
  }
  if (!/^\d+$/.test(element.getAttribute("seed") ?? "0")) report("seed", "it takes a whole number");
  if (element.hasAttribute("passive")) attributes.set("hover", "true");
  if (reducedMotion) attributes.set("ambient", "false");
  return attributes;
}
