// One tokenizer's cut of the text, over its ids. Pointing at either marks both.
import { fill, h, newId } from "../ui/dom.js";
import type { Range } from "../ui/editor.js";
import { figures } from "../ui/facts.js";
import { counted, grouped } from "../ui/figures.js";
import { visibleText } from "../ui/visible-text.js";
import type { Cut, Piece, TokenPage } from "../worker/tokens.js";

const hueCount = 6;
const mostSpelt = 16;

function describe({ position, tokens }: Piece): HTMLElement[] {
  const [first, last] = [grouped(position + 1), grouped(position + tokens.length)];
  return [
    h("strong", {}, tokens.length === 1 ? `Token ${first}` : `Tokens ${first}–${last}`),
    ...tokens
      .slice(0, mostSpelt)
      .map(({ id, spelling }) => h("span", {}, h("code", {}, ...visibleText(spelling)), ` id ${id}`)),
  ];
}

/** Scrolls only its list. `scrollIntoView` would move the page under the pointer. */
function reveal(element: HTMLElement): void {
  const list = element.parentElement!;
  const [inner, outer] = [element.getBoundingClientRect(), list.getBoundingClientRect()];
  if (list.matches(":hover") || (inner.top >= outer.top && inner.bottom <= outer.bottom)) return;
  list.scrollTop += inner.top - outer.top - outer.height / 2;
}

export class TokenPane {
  readonly #id = newId();
  readonly #title = h("h3");
  readonly #counts = h("div");
  readonly #text = this.#list("pieces");
  readonly #ids = this.#list("ids");
  readonly #detail = h("p", "detail");
  readonly element = h("div", "pane", this.#title, this.#counts, this.#text, this.#detail, this.#ids);
  #items: { piece: Piece; elements: [HTMLElement, HTMLElement] }[] = [];
  #marked: HTMLElement[] = [];
  #current = -1;

  constructor(private readonly onPoint: (range: Range | undefined, from: TokenPane) => void) {}

  #list(kind: string): HTMLElement {
    const point = ({ target }: PointerEvent) => {
      const index = (target as Element).closest<HTMLElement>("[data-index]")?.dataset.index;
      if (index !== undefined) this.#point(Number(index));
    };
    const keydown = (event: KeyboardEvent) => {
      const [at, last] = [this.#current, this.#items.length - 1];
      const moves = {
        ArrowLeft: at - 1,
        ArrowRight: at + 1,
        ArrowUp: at - 10,
        ArrowDown: at + 10,
        Home: 0,
        End: last,
      };
      const index = (moves as Record<string, number>)[event.key];
      if (index === undefined) return;
      event.preventDefault();
      this.#point(Math.max(0, Math.min(last, index)));
      list.querySelector(".marked")?.scrollIntoView({ block: "nearest" });
    };
    const leave = () => this.onPoint(undefined, this);
    const list: HTMLElement = h("div", {
      class: kind,
      role: "listbox",
      tabindex: 0,
      "aria-orientation": "horizontal",
      pointerover: point,
      pointerleave: () => document.activeElement === list || leave(),
      focus: () => this.#point(Math.max(0, this.#current)),
      blur: leave,
      keydown,
    });
    return list;
  }

  #point(index: number): void {
    const item = this.#items[index];
    if (!item) return;
    this.onPoint(item.piece, this);
    this.#current = index;
    this.#markItems([item]);
    [this.#text, this.#ids].forEach((list, side) => {
      list.setAttribute("aria-activedescendant", item.elements[side]!.id);
    });
  }

  #markItems(items: { piece: Piece; elements: HTMLElement[] }[]): void {
    const set = (on: boolean) => {
      for (const element of this.#marked)
        element.ariaSelected = String(element.classList.toggle("marked", on));
    };
    set(false);
    this.#marked = items.flatMap(({ elements }) => elements);
    set(true);
    items[0]?.elements.forEach(reveal);
    const hint = h("span", "hint", "Point at a token or an id, or use the arrow keys.");
    const tokens = items.flatMap(({ piece }) => piece.tokens);
    fill(this.#detail, ...(items[0] ? describe({ ...items[0].piece, tokens }) : [hint]));
  }

  /** Marks the tokens that overlap a stretch of the text. */
  mark(range: Range | undefined): void {
    this.#markItems(
      this.#items.filter(({ piece }) => range && piece.start < range.end && range.start < piece.end),
    );
  }

  show(
    title: string,
    { tokenCount, unknownCount, pieces }: Cut,
    { characterCount, byteCount }: TokenPage,
  ): void {
    this.#title.textContent = title;
    this.#text.ariaLabel = `Tokens from ${title}`;
    this.#ids.ariaLabel = `Ids from ${title}`;
    fill(
      this.#counts,
      figures(
        ["tokens", grouped(tokenCount)],
        ["characters", grouped(characterCount)],
        ["bytes a token", tokenCount > 0 ? (byteCount / tokenCount).toFixed(2) : "–"],
        unknownCount > 0 && ["unknown", grouped(unknownCount)],
      ),
    );

    this.#items = [];
    this.#current = -1;
    const spans = pieces.flatMap((piece) => {
      const { text, tokens } = piece;
      if (tokens.length === 0) return h("span", { "aria-hidden": "true" }, ...visibleText(text));
      const index = this.#items.length;
      const ids = tokens.map(({ id }) => id).join(" ");
      const name = tokens.length === 1 ? `id ${ids}` : `${counted(tokens.length, "token")}, ids ${ids}`;
      const common = (side: string) => ({
        id: `${this.#id}-${side}-${index}`,
        class: `token hue-${index % hueCount}${piece.unknown ? " unknown" : ""}`,
        role: "option",
        "aria-label": `${text.trim().slice(0, 100) || "whitespace"}, ${piece.unknown ? "unknown, " : ""}${name}`,
        "data-index": index,
        "data-count": tokens.length > 1 && tokens.length,
      });
      const span = h("span", common("text"), ...visibleText(text));
      this.#items.push({ piece, elements: [span, h("span", common("id"), ids)] });
      return text.startsWith(" ") ? [h("wbr"), span] : span;
    });
    fill(this.#text, ...spans);
    fill(this.#ids, ...this.#items.map(({ elements }) => elements[1]));
    for (const list of [this.#text, this.#ids]) list.removeAttribute("aria-activedescendant");
    this.#text.hidden = this.#ids.hidden = this.#detail.hidden = this.#items.length === 0;
    this.mark(undefined);
  }
}
