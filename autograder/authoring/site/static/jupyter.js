// One notebook in JupyterLite, in a frame of the page.
import { isRunOnRequest, isSetUp, TO_CHECK } from "copies";
import { button, make } from "elements";
import { settings } from "settings";

const KERNEL = { name: "python", display_name: "Python (Pyodide)", language: "python" };
const REASONS_TO_CHECK = {
  changed: "This question has changed. Read it again, and check your answer.",
  new: "This question is new.",
  unknown: "This question may have changed. Read it again, and check your answer.",
  loose: "This answer has no box in the new version. If its question is still here, move it there.",
};

const loaded = (element) => new Promise((onload, onerror) => Object.assign(element, { onload, onerror }));

// Events: "changed" when the notebook is, "status" when Python's is, "interrupt" when the student
// asks for one, "run" when a cell is, "checked" when a mark is cleared, "restarting",
// "setUpFailed", with the error as its detail, and "failed" if Python cannot be loaded.
export class Jupyter extends EventTarget {
  frame = Object.assign(document.createElement("iframe"), { title: "Notebook", className: "unseen" });
  hasRun = new Set(); // the ids of the cells that this Python has been given
  #config;
  #worker;
  #python; // settles when Python has started in the worker
  #isSetUp; // the hidden cells have been sent to that Python
  #app;
  #panel;

  constructor(config) {
    super();
    this.#config = config;
    this.#worker = this.#startWorker();
  }

  async open(stage, notebook, released) {
    const { path, urls } = this.#config;
    this.#app = await this.#startApp(stage);
    const { contents } = this.#app.serviceManager;
    contents.getDownloadUrl = async (file) => new URL(file, urls.files).href;
    const parts = path.split("/");
    for (let depth = 1; depth < parts.length; depth++) {
      await contents.save(parts.slice(0, depth).join("/"), { type: "directory" });
    }
    const content = { ...notebook, metadata: { ...notebook.metadata, kernelspec: KERNEL } };
    await contents.save(path, { type: "notebook", format: "json", content });
    const options = { path, factory: "Notebook", options: { ref: "_noref" } };
    this.#panel = await this.#app.commands.execute("docmanager:open", options);
    await this.#panel.context.ready;
    this.#panel.model.contentChanged.connect(() => this.#tell("changed"));
    this.#panel.sessionContext.statusChanged.connect(() => this.#tell("status"));
    this.#panel.sessionContext.ready.then(() => this.#keepSetUp());
    this.#app.commands.commandExecuted.connect((_, { id }) => id.includes("interrupt") && this.#tell("interrupt"));
    this.frame.contentDocument.addEventListener("mousedown", (event) => this.#focusCell(event), true);
    this.#panel.node.addEventListener("click", (event) => this.#click(event), true);
    // A double tap, as to zoom or to select a word, would turn the course's text into its source.
    this.#panel.node.addEventListener("dblclick", (event) => event.target.closest(".given.jp-mod-rendered") && event.stopPropagation(), true);
    await this.#panel.revealed;
    const given = new Set(released.cells.filter((cell) => cell.cell_type === "markdown").map((cell) => cell.id));
    for (const cell of this.#panel.content.widgets) {
      cell.toggleClass("set-up", isSetUp(cell.model));
      cell.toggleClass("titled", cell.model.sharedModel.source.startsWith("# @title "));
      cell.toggleClass("answer", Boolean(cell.model.metadata.nbgrader?.solution));
      cell.toggleClass("given", given.has(cell.model.id) && !cell.hasClass("answer"));
      if (cell.model.metadata[TO_CHECK]) this.#mark(cell);
    }
  }

  // The notes on cells that the student has still to check.
  get marks() {
    return [...this.#panel.node.querySelectorAll(".to-check")];
  }

  #mark({ model, node }) {
    const done = button("Done", () => {
      model.deleteMetadata(TO_CHECK);
      node.focus({ preventScroll: true });
      mark.remove();
      this.#tell("checked");
    });
    const mark = make("p", { className: "to-check" }, make("span", {}, REASONS_TO_CHECK[model.metadata[TO_CHECK]] ?? ""), done);
    // Jupyter takes Enter, anywhere in a cell, as a command.
    mark.dataset.lmSuppressShortcuts = true;
    node.prepend(mark);
  }

  // Until this, the cells have no layout, which Jupyter would have worked out again for each output.
  layOut() {
    this.frame.contentDocument.body.classList.remove("unseen");
  }

  // An explorer learns its width in the next frame, and Python answers requests in their order.
  async fitPictures() {
    this.layOut();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    await this.#panel.sessionContext.session.kernel.requestKernelInfo();
  }

  close() {
    this.#worker.terminate();
    this.frame.remove();
  }

  get notebook() {
    return this.#panel.model.toJSON();
  }

  get status() {
    return this.#panel?.sessionContext.session?.kernel?.status;
  }

  get cells() {
    return this.#panel.content.widgets.map((cell) => cell.node);
  }

  get scroller() {
    return this.#panel.content.outerNode;
  }

  async pythonReady() {
    await this.#panel.sessionContext.ready;
    await this.#python;
  }

  async runAll() {
    const { content, sessionContext } = this.#panel;
    // Unlike the menu's command, this leaves the selection and the scroll position alone.
    for (const cell of content.widgets.filter(({ model }) => model.type === "code" && !isRunOnRequest(model.metadata))) {
      await cell.constructor.execute(cell, sessionContext);
    }
  }

  // Only a page that is cross-origin isolated can interrupt Python, and static hosts serve none.
  async restart() {
    await this.#panel.sessionContext.restartKernel();
  }

  // A cell may be run at any moment of a restart, so the set-up is sent just ahead of the first one.
  #keepSetUp() {
    const { sessionContext } = this.#panel;
    sessionContext.statusChanged.connect((_, status) => status === "restarting" && (this.#isSetUp = false));
    const connection = Object.getPrototypeOf(sessionContext.session.kernel);
    connection.requestExecute = new Proxy(connection.requestExecute, {
      apply: (request, kernel, parts) => {
        this.#runSetUp();
        const { cellId } = parts[2] ?? {};
        if (cellId) {
          this.hasRun.add(cellId);
          this.#tell("run");
        }
        return request.apply(kernel, parts);
      },
    });
    this.#runSetUp();
  }

  // A student cannot see these cells, and so cannot be asked to run them.
  #runSetUp() {
    if (this.#isSetUp) return;
    this.#isSetUp = true;
    for (const { model } of this.#panel.content.widgets.filter((cell) => isSetUp(cell.model))) {
      const request = { code: model.sharedModel.getSource(), silent: true, stop_on_error: false };
      this.#panel.sessionContext.session.kernel.requestExecute(request).onReply = ({ content }) => {
        if (!content.failure) return;
        this.#isSetUp = false; // to be tried again, as it may have needed the network
        this.#tell("setUpFailed", content.failure);
      };
    }
  }

  #startWorker() {
    this.#isSetUp = false;
    const { urls } = this.#config;
    const script = [urls.kernel, urls.python].map((url) => `import ${JSON.stringify(url)};`);
    const address = URL.createObjectURL(new Blob(script, { type: "text/javascript" }));
    const worker = new Worker(address, { type: "module", name: JSON.stringify(urls) });
    this.#python = new Promise((resolve) =>
      worker.addEventListener("message", ({ data }) => (data.failed ? this.#tell("failed") : data.started && resolve())),
    );
    worker.addEventListener("error", () => this.#tell("failed"));
    return worker;
  }

  async #startApp(stage) {
    const { urls } = this.#config;
    this.frame.src = urls.frame;
    await loaded(stage.appendChild(this.frame));
    const { contentWindow: inner, contentDocument: page } = this.frame;
    page.getElementById("jupyter-config-data").textContent = JSON.stringify(settings(this.#config));
    this.#supplyWorkers(inner);
    fetchSchemasOnce(inner);
    const add = (tag, values) => loaded(page.head.appendChild(Object.assign(page.createElement(tag), values)));
    await add("link", { rel: "stylesheet", href: urls.frameStyle });
    const [app] = await Promise.all([
      new Promise((set) => Object.defineProperty(inner, "jupyterapp", { set, configurable: true })),
      add("script", { src: `${urls.app}build/notebooks/bundle.js` }),
    ]);
    Object.defineProperty(inner, "jupyterapp", { value: app });
    await app.started;
    return app;
  }

  // The first kernel gets the worker that has been starting meanwhile, and each restart a new one.
  #supplyWorkers(inner) {
    let isFirst = true;
    const next = () => {
      if (!isFirst) {
        this.#worker = this.#startWorker();
        this.#tell("restarting");
      }
      isFirst = false;
      return this.#worker;
    };
    Object.defineProperty(inner, "crossOriginIsolated", { value: false }); // one kind of worker on every host
    inner.Worker = new Proxy(inner.Worker, {
      construct: (Real, [url, options]) => (String(url).includes("comlink.worker") ? next() : new Real(url, options)),
    });
  }

  // Jupyter answers a click from outside the notebook by taking the keyboard from the cell's editor.
  #focusCell({ target }) {
    if (!this.#panel.node.contains(target.ownerDocument.activeElement)) target.closest(".jp-Cell")?.focus({ preventScroll: true });
  }

  #click(event) {
    const link = event.target.closest("a[href]");
    if (link?.href.startsWith(this.#config.urls.files)) {
      // Jupyter would look for the file in its own storage.
      event.stopPropagation();
      event.preventDefault();
      open(link.href.replace(/\.ipynb(?=$|[?#])/, ".html"), link.pathname.endsWith(".ipynb") ? "_self" : "_blank");
      return;
    }
    // One tap opens a written answer. Jupyter wants a double click, which a touch screen may not give.
    const { content } = this.#panel;
    const cell = content.widgets.find((each) => each.node.contains(event.target));
    if (!link && cell?.rendered && cell.hasClass("answer")) {
      content.activeCellIndex = content.widgets.indexOf(cell);
      cell.rendered = false;
      content.mode = "edit";
      const isBlank = cell.model.sharedModel.source.trim() === "YOUR ANSWER HERE";
      if (isBlank) cell.editor.setSelection({ start: { line: 0, column: 0 }, end: cell.editor.getPositionAt(cell.model.sharedModel.source.length) });
    }
  }

  #tell(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

// JupyterLite fetches the same two files again for each of its plugins.
function fetchSchemasOnce(inner) {
  const { fetch } = inner;
  const texts = {};
  inner.fetch = async (url, options) =>
    String(url).includes("/schemas/all")
      ? new inner.Response(await (texts[url] ??= fetch(url).then((response) => response.text())))
      : fetch(url, options);
}
