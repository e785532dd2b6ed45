// An author's own page. Their key is what follows the # in its address, and leaves it only in a header.

import { morph } from "./morph.js";

const KEY = new URLSearchParams(location.hash.slice(1)).get("key") ?? "";
const IDLE_MS = 2000;
/** How often the page is fetched while a version is being tried. */
const BUSY_MS = 300;
const PATIENCE_MS = 10000;
const NO_ANSWER = "the server isn't answering. This page goes on by itself when it does.";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Shows `words` in the element with this `id`, or hides it if there are none.
 * @param {string} id
 * @param {string} words
 */
function alarm(id, words) {
  if (element(id).textContent !== words) element(id).textContent = words;
  element(id).hidden = !words;
}

/**
 * Asks the server. `fetch` can't say how much of a file has been sent.
 * @param {"GET" | "POST"} method
 * @param {string} path
 * @param {File} [file]
 * @returns {Promise<{ status: number, text: string }>} whose status is 0 if there was no answer.
 */
function ask(method, path, file) {
  return new Promise((answer) => {
    const request = new XMLHttpRequest();
    request.open(method, `api/author/${path}`);
    request.setRequestHeader("Authorization", `Bearer ${encodeURIComponent(KEY)}`);
    request.timeout = file ? 0 : PATIENCE_MS;
    if (file)
      request.upload.onprogress = (sent) => element("sent").setAttribute("value", `${sent.loaded / sent.total}`);
    request.onloadend = () => answer({ status: request.status, text: request.responseText });
    request.send(file);
  });
}

/**
 * Why the server didn't do as it was asked, or nothing if it did.
 * @param {{ status: number, text: string }} answer
 * @param {string} otherwise is for an answer that doesn't say.
 */
function refusalIn({ status, text }, otherwise) {
  if (status >= 200 && status < 300) return "";
  try {
    return `${JSON.parse(text).error}.`;
  } catch {
    return status === 413
      ? "the league's proxy won't take a file this large. Its organiser can raise that limit."
      : otherwise;
  }
}

async function refresh() {
  const answer = await ask("GET", "page");
  const trouble = refusalIn(answer, NO_ANSWER);
  alarm("trouble", trouble);
  element("contents").hidden = answer.status === 401;
  if (trouble) return;
  const template = document.createElement("template");
  template.innerHTML = answer.text;
  for (const time of template.content.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
  template.content.getElementById("address")?.append(location.href);
  morph(element("contents"), template.content);
}

/** @param {File} file */
async function handIn(file) {
  const input = /** @type {HTMLInputElement} */ (element("file"));
  const most = Number(input.dataset.mostBytes);
  if (input.disabled) return;
  if (file.size > most) return alarm("refusal", `the file is too large: the limit is ${most / 2 ** 20} MiB.`);
  alarm("refusal", "");
  input.disabled = true;
  element("sent").hidden = false;
  const answer = await ask("POST", `upload/${encodeURIComponent(file.name)}`, file);
  alarm("refusal", refusalIn(answer, "the file didn't get through. Try again."));
  await refresh();
  element("sent").hidden = true;
  input.disabled = false;
}

addEventListener("change", async ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.files?.[0])) return;
  await handIn(target.files[0]);
  // Otherwise choosing the same file again, once it has been fixed, would do nothing.
  target.value = "";
});

addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement && target.dataset.fly)) return;
  const answer = await ask("POST", `versions/${target.dataset.fly}/fly`);
  alarm("refusal", refusalIn(answer, "the server didn't answer. Try again."));
  await refresh();
});

addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  const { files, items } = /** @type {DataTransfer} */ (event.dataTransfer);
  if (files.length > 1 || items[0]?.webkitGetAsEntry()?.isDirectory) {
    alarm("refusal", "make one zip file of your bot's folder, and drop that.");
  } else if (files[0]) {
    handIn(files[0]);
  }
});

// A link to another author's page differs only after the #, so the browser wouldn't load it.
addEventListener("hashchange", () => location.reload());

async function follow() {
  let refreshed = Number.NEGATIVE_INFINITY;
  for (;;) {
    const isDue = document.querySelector("[data-busy]") || performance.now() - refreshed >= IDLE_MS;
    if (isDue && !document.hidden) {
      await refresh();
      refreshed = performance.now();
    }
    await new Promise((wake) => setTimeout(wake, BUSY_MS));
  }
}

follow();
