import { fill, h } from "../ui/dom.js";
import { summaryList } from "../ui/facts.js";
import { byteSize } from "../ui/figures.js";
import { saveButton } from "../ui/files.js";
import { pager } from "../ui/pager.js";
import { turnTo } from "../worker/paging.js";
import type { Shards } from "../worker/shards.js";

/** The files of a finished export, over its summary. */
export function shardList({ files, summary }: Shards): HTMLElement {
  const list = h("ul", { class: "files", "aria-label": "Files" });
  const row = ({ file, hash }: Shards["files"][number]) =>
    h(
      "li",
      {},
      h("span", {}, h("b", {}, file.name), " ", h("span", "hint", byteSize(file.size))),
      saveButton(file.name, () => file, "Download"),
      h("span", "hash", hash),
    );
  const turn = (page: number) => {
    const { indices, ...paged } = turnTo(page, files.length, 10);
    fill(list, ...indices.map((index) => row(files[index]!)));
    pages.show(paged);
  };
  const pages = pager("files", turn);
  turn(0);
  return h(
    "div",
    "export",
    h("div", "stack", list, pages.element),
    summaryList(summary.filter(({ label }) => label !== "Output")),
  );
}
