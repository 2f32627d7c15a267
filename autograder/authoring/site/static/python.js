// Runs in the kernel's worker, which JupyterLite takes for Pyodide's own module. Python starts as
// soon as the worker does, while JupyterLite is still loading. The front page runs it alone.
const QUIET_MS = 1000;

const urls = JSON.parse(self.name);

async function get(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.status} for ${url}`);
  return new Uint8Array(await response.arrayBuffer());
}

// There is no cache on a plain http:// site, or in some private windows.
const cache = (async () => caches.open("bayes-course bytecode"))();
const keptBytecode = () =>
  cache.then(async (store) => new Uint8Array(await (await store.match(urls.pyodide)).arrayBuffer())).catch(() => "");

// It is megabytes, so it is not stored again between one cell and the next.
let timer;
function keepSoon(newBytecode) {
  clearTimeout(timer);
  timer = setTimeout(async () => {
    const bytes = newBytecode();
    if (bytes) await cache.then((store) => store.put(urls.pyodide, new Response(bytes))).catch(console.warn);
    postMessage({ kept: true });
  }, QUIET_MS);
}

// Unlike Pyodide's `loadPackage`, this can be called in the middle of an import. It suits only a
// package that depends on no other.
function installAtOnce(pyodide, name, extractDir) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  request.open("GET", new URL(pyodide.lockfile.packages[name].file_name, urls.pyodide), false);
  request.send();
  if (request.status !== 200) throw new Error(`${request.status} for ${request.responseURL}`);
  pyodide.unpackArchive(request.response, "wheel", { extractDir });
  pyodide.loadedPackages[name] = "default channel";
}

async function start() {
  const [bytecode, sitecustomize] = [keptBytecode(), get(urls.sitecustomize)];
  let extractDir;
  async function fsInit(FS, { sitePackages }) {
    extractDir = sitePackages;
    FS.writeFile("/bytecode", await bytecode);
    FS.writeFile(`${sitePackages}/sitecustomize.py`, await sitecustomize);
  }
  const options = { indexURL: urls.pyodide, packages: ["ipython", "micropip"], fsInit };
  const [pyodide, startup, packages, library, supplies] = await Promise.all([
    import(`${urls.pyodide}pyodide.mjs`).then((module) => module.loadPyodide(options)),
    ...[urls.startup, urls.packages, urls.library, urls.supplies].map(get),
    sitecustomize,
  ]);
  pyodide.FS.unlink("/bytecode");
  for (const zip of [packages, library]) pyodide.unpackArchive(zip, "zip", { extractDir });
  pyodide.unpackArchive(supplies, "zip");
  const globals = pyodide.toPy({ __name__: "startup" });
  pyodide.runPython(new TextDecoder().decode(startup), { globals, filename: "startup.py" });
  const newBytecode = globals.get("new_bytecode");
  await globals.get("start")(
    () => keepSoon(newBytecode),
    () => installAtOnce(pyodide, "numpy", extractDir),
  );
  return pyodide;
}

const started = start();
started.then(
  () => postMessage({ started: true }),
  (error) => (console.error(error), postMessage({ failed: true })),
);

export const loadPyodide = () => started;
