// A student's work on one notebook. Nothing here discards a copy: one that gives way to another is
// kept as an earlier copy.
import { carriedOver, cellsOf, editionOf, isAnswer, isOfIssue, withoutOutputs, writing } from "copies";
import { NAME, read, readEarlier, write } from "storage";

const OUTPUT_DELAY_MS = 1000;

// Events: "typed", "saved", "unsaved" if the browser refuses to store it, and "elsewhere" if another
// tab has changed the work, after which this one must not.
export class Work extends EventTarget {
  copy; // undefined until the student changes something
  #stored; // the writing that this tab last read or stored
  #writes = Promise.resolve();
  #timer;
  #tabs;

  constructor({ path, isChapter, editions }, released) {
    super();
    Object.assign(this, { path, isChapter, editions, released: isChapter ? withoutOutputs(released) : released });
    this.#tabs = new BroadcastChannel(`${NAME} ${path}`);
    this.#tabs.onmessage = () => {
      clearTimeout(this.#timer);
      this.#tell("elsewhere");
    };
  }

  async load() {
    this.copy = await read(this.path).catch(() => this.#tell("unsaved"));
    this.#stored = this.#writing;
  }

  get notebook() {
    return this.copy?.notebook ?? this.released;
  }

  get isReissued() {
    return Boolean(this.copy) && !this.isPresent(this.copy);
  }

  // Undefined if the course has no record of it.
  editionOf = (copy) => editionOf(copy.notebook, this.editions);

  isPresent = (copy) => (this.editions.length ? Boolean(this.editionOf(copy)?.isPresent) : isOfIssue(copy, this.released));

  get isStored() {
    return this.#stored === this.#writing;
  }

  earlier = () => readEarlier(this.path);

  // Typing is stored at once. Outputs can come in floods, and running again brings them back.
  change(notebook) {
    const isTyping = writing(notebook) !== writing(this.notebook);
    if (!isTyping && (!this.copy || this.isChapter)) return;
    const issued = this.copy ? this.copy.issued : cellsOf(this.released);
    this.copy = this.#copy(notebook, issued, isTyping ? Date.now() : this.copy.time);
    clearTimeout(this.#timer);
    if (isTyping) {
      this.#tell("typed");
      this.#store();
    } else {
      this.#timer = setTimeout(() => this.#store(), OUTPUT_DELAY_MS);
    }
  }

  takeFresh = () => this.replace(undefined);

  // A file does not say what its cells were when issued, only whether they are today's.
  takeUpload(notebook) {
    const isPresent = !this.editions.length || this.isPresent({ notebook });
    return this.replace(this.#copy(notebook, isPresent ? cellsOf(this.released) : null));
  }

  // Any question may have changed since an edition that is not on record.
  takeReissue = () => {
    const answers = this.isChapter ? [] : this.released.cells.filter(isAnswer);
    const all = Object.fromEntries(answers.map((cell) => [cell.metadata.nbgrader.grade_id, "unknown"]));
    const marks = this.editionOf(this.copy)?.marks ?? all;
    return this.replace(this.#copy(carriedOver(this.copy, this.released, marks), cellsOf(this.released)));
  };

  // Fails, changing nothing, if the present work cannot be kept.
  async replace(copy) {
    await (this.isStored ? this.#writes : this.#store());
    if (!this.isStored) throw new Error("This browser cannot keep your present work. Download it, and reload the page.");
    clearTimeout(this.#timer);
    const hadWork = Boolean(this.copy); // if not, a browser that stores nothing can still take an upload
    this.copy = await write(this.path, copy).then(
      () => copy,
      (error) => (hadWork ? Promise.reject(error) : copy),
    );
    clearTimeout(this.#timer);
    this.#stored = this.#writing;
    this.#tabs.postMessage("changed");
  }

  get #writing() {
    return this.copy && writing(this.copy.notebook);
  }

  #copy(notebook, issued, time = Date.now()) {
    // JupyterLite names its own kernel here, which no other Jupyter has.
    const { kernelspec, language_info } = this.released.metadata;
    const kept = { ...notebook, metadata: { ...notebook.metadata, kernelspec, language_info } };
    return { path: this.path, notebook: this.isChapter ? withoutOutputs(kept) : kept, issued, time };
  }

  #store() {
    const copy = this.copy;
    return (this.#writes = this.#writes.then(async () => {
      if (copy !== this.copy) return; // a later one is waiting
      try {
        // What this tab has not seen was written by another, in the same instant or while it slept.
        await write(this.path, copy, (stored) => writing(stored.notebook) === this.#stored);
      } catch {
        return this.#tell("unsaved");
      }
      if (this.#stored !== writing(copy.notebook)) this.#tabs.postMessage("changed");
      this.#stored = writing(copy.notebook);
      this.#tell("saved");
    }));
  }

  #tell(name) {
    this.dispatchEvent(new Event(name));
  }
}
