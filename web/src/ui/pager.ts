import type { Paged } from "../worker/paging.js";
import { h } from "./dom.js";
import { grouped } from "./figures.js";

export function pager(noun: string, onTurn: (page: number) => void) {
  let now: Paged = { page: 0, pageCount: 1 };
  const turn = (page: number) => onTurn((now.page = Math.max(0, Math.min(now.pageCount - 1, page))));
  const step = (word: string, sign: string, by: number) =>
    h("button", { type: "button", "aria-label": `${word} page`, click: () => turn(now.page + by) }, sign);
  const [back, forward] = [step("Previous", "‹", -1), step("Next", "›", 1)];
  const number = h("input", {
    inputmode: "numeric",
    "aria-label": "Page",
    change: () => turn((parseInt(number.value) || 1) - 1),
  });
  const total = h("span");
  const attributes = { class: "pager", "aria-label": `Pages of ${noun}`, hidden: true };
  const element = h("nav", attributes, back, number, total, forward);

  const show = ({ page, pageCount }: Paged) => {
    now = { page, pageCount };
    element.hidden = pageCount < 2;
    number.value = String(page + 1);
    total.textContent = `of ${grouped(pageCount)}`;
    // A disabled button would drop the keyboard's focus.
    back.ariaDisabled = String(page === 0);
    forward.ariaDisabled = String(page === pageCount - 1);
  };
  return { element, show };
}
