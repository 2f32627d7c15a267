// Students' copies of notebooks, in the browser's IndexedDB. Sites that are already published have
// stored these, so keep the names of the database, its stores and a copy's fields:
//   path      the notebook's, in the course
//   notebook  as the student has it
//   issued    the id and text of each cell as the course issued it, if that is known
//   time      of the last change
import { ROOT } from "deployment";

// Courses on one host share its storage, so each has a database named for its address.
export const NAME = `bayes-course ${ROOT.pathname}`;

let database;

function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(NAME, 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("current", { keyPath: "path" });
      request.result.createObjectStore("earlier", { autoIncrement: true }).createIndex("path", "path");
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function transact(action) {
  try {
    const transaction = (await (database ??= open())).transaction(["current", "earlier"], "readwrite");
    const request = action(transaction.objectStore("current"), transaction.objectStore("earlier"));
    return await new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  } catch (error) {
    database = undefined; // a browser may close the connection of a tab in the background
    throw error;
  }
}

export const read = (path) => transact((current) => current.get(path));

export const readAll = async () => ({
  current: await transact((current) => current.getAll()),
  earlier: await transact((_, earlier) => earlier.getAll()),
});

export const readEarlier = (path) => transact((_, earlier) => earlier.index("path").getAll(path));

// Stores `copy`, or with none removes the current one. What was there becomes an earlier copy,
// unless `mayDrop` allows otherwise.
export const write = (path, copy, mayDrop = () => false) =>
  transact((current, earlier) => {
    const request = current.get(path);
    request.onsuccess = () => {
      if (request.result && !mayDrop(request.result)) earlier.add(request.result);
      if (copy) current.put(copy);
      else current.delete(path);
    };
    return request;
  });

export const when = (copy) =>
  new Date(copy.time).toLocaleString([], { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });
