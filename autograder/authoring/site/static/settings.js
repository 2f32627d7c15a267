// JupyterLite's configuration: one notebook, with no file browser and no storage of its own.
const IN_MEMORY = ["memoryStorageDriver"];
const without = (key, ...names) => names.map((name) => ({ [key]: name, disabled: true }));

export const settings = ({ urls, extensions }) => ({
  appName: "JupyterLite",
  appUrl: "/notebooks",
  notebookPage: "notebooks",
  baseUrl: new URL(urls.app).pathname,
  fullStaticUrl: `${urls.app}build`,
  fullLabextensionsUrl: `${urls.app}extensions`,
  settingsUrl: `${urls.app}build/schemas`,
  themesUrl: "./build/themes",
  federated_extensions: extensions,
  defaultKernelName: "python",
  exposeAppInBrowser: true,
  // In JupyterLite's storage a student's copy hides a newer one on the site. work.js keeps them.
  enableMemoryStorage: true,
  contentsStorageDrivers: IN_MEMORY,
  settingsStorageDrivers: IN_MEMORY,
  workspacesStorageDrivers: IN_MEMORY,
  disabledExtensions: [
    // It removes the service workers of other sites on the host, and makes every import slow.
    "@jupyterlite/application-extension:service-worker-manager",
    // It looks for a notebook's pictures only in JupyterLite's own storage.
    "@jupyterlite/apputils-extension:url-resolver",
    "@jupyterlite/notebook-application-extension:logo",
    "@jupyter-notebook/application-extension:dirty",
    "@jupyter-notebook/application-extension:title",
    "@jupyter-notebook/console-extension",
    "@jupyter-notebook/notebook-extension:checkpoints",
    "@jupyter-notebook/notebook-extension:edit-notebook-metadata",
    "@jupyter-notebook/notebook-extension:kernel-logo",
    "@jupyter-notebook/notebook-extension:kernel-status",
    "@jupyter-notebook/notebook-extension:scroll-output",
    "@jupyter-notebook/notebook-extension:tab-icon",
    "@jupyter-notebook/notebook-extension:trusted",
    "@jupyterlite/apputils-extension:kernel-status",
    "@jupyter-notebook/help-extension",
    // Each plugin has a schema for its settings, which is compiled at every start.
    ...["cell-toolbar", "celltags", "console", "fileeditor", "help", "logconsole", "lsp", "metadataform"].map(
      (name) => `@jupyterlab/${name}-extension`,
    ),
    "@jupyterlab/notebook-extension:language-server",
    "@jupyterlab/notebook-extension:update-raw-mimetype",
    "@jupyterlab/tooltip-extension:consoles",
    "@jupyterlab/tooltip-extension:files",
    "@jupyterlite/application-extension:lsp-connection-manager",
  ],
  litePluginSettings: {
    "@jupyterlite/pyodide-kernel-extension:kernel": {
      pyodideUrl: urls.python,
      // The kernel installs whichever of these it is not told are there. python.js sees to them.
      loadPyodideOptions: { packages: ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"] },
    },
  },
  settingsOverrides: {
    "@jupyter-notebook/application-extension:top": { visible: "no" },
    "@jupyterlab/apputils-extension:themes": { "adaptive-theme": true },
    "@jupyterlab/docmanager-extension:plugin": { autosave: false },
    "@jupyterlab/mainmenu-extension:plugin": {
      menus: without("id", ...["file", "view", "tabs", "settings", "help"].map((name) => `jp-mainmenu-${name}`)),
    },
    "@jupyterlab/notebook-extension:panel": {
      toolbar: [
        ...without("name", "save", "cut", "copy", "paste", "interrupt", "restart", "restart-and-run", "kernelName", "executionProgress"),
        { name: "run", command: "notebook:run-cell-and-select-next", label: "Run cell", rank: 1 },
      ],
    },
    "@jupyterlab/notebook-extension:tracker": {
      autoStartDefaultKernel: true,
      codeCellConfig: { lineWrap: true },
      showEditorForReadOnlyMarkdown: false,
      windowingMode: "none",
    },
  },
});
